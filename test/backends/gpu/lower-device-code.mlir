// RUN: fir-opt-py --acc-lower-device-code %s | FileCheck %s
module attributes {gpu.container_module, llvm.data_layout = "e-i64:64"} {
  gpu.module @device {
    // CHECK-LABEL: @one_instruction
    // CHECK-NOT: isspacep
    // CHECK: llvm.atomicrmw fadd {{.*}} syncscope("device") monotonic
    gpu.func @one_instruction(%x: !fir.ref<f64>, %y: f64) kernel {
      acc.atomic.update %x : !fir.ref<f64> {
      ^bb0(%old: f64):
        %new = arith.addf %y, %old : f64
        acc.yield %new : f64
      }
      gpu.return
    }

    // `x = y - x` has no instruction, and the argument of a routine may be on the stack.
    // CHECK-LABEL: @compare_and_swap
    // CHECK: "llvm.nvvm.isspacep.local"
    // CHECK: fir.store
    // CHECK: } else {
    // CHECK: fir.iterate_while
    // CHECK: llvm.cmpxchg
    func.func @compare_and_swap(%x: !fir.ref<i32>, %y: i32) {
      acc.atomic.update %x : !fir.ref<i32> {
      ^bb0(%old: i32):
        %new = arith.subi %y, %old : i32
        acc.yield %new : i32
      }
      return
    }

    // CHECK-LABEL: @lock
    // CHECK: llvm.cmpxchg
    // CHECK: llvm.fence
    // CHECK: fir.store
    // CHECK: llvm.fence
    // CHECK: llvm.store {{.*}} atomic
    gpu.func @lock(%x: !fir.ref<complex<f32>>, %y: complex<f32>) kernel {
      acc.atomic.write %x = %y : !fir.ref<complex<f32>>, complex<f32>
      gpu.return
    }
  }
}
