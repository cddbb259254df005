// RUN: fir-opt-py --cuf-function-rewrite --remarks-filter=. --verify-diagnostics %s | FileCheck %s

module attributes {gpu.container_module} {
  // CHECK-LABEL: func.func @both
  // CHECK-NEXT:  arith.constant false
  // CHECK-NOT:   fir.call
  func.func @both() -> !fir.logical<4> attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>} {
    // expected-remark@+1 {{on_device() is false here}}
    %0 = fir.call @on_device() : () -> !fir.logical<4>
    return %0 : !fir.logical<4>
  }

  // CHECK-LABEL: @kernel_loop
  // CHECK:       %[[TRUE:.*]] = arith.constant true
  // CHECK:       fir.call @use(%[[TRUE]])
  func.func @kernel_loop(%n: index) {
    cuf.kernel<<<*, *>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
      // expected-remark@+1 {{on_device() is true here}}
      %0 = fir.call @on_device() : () -> !fir.logical<4>
      %1 = fir.convert %0 : (!fir.logical<4>) -> i1
      fir.call @use(%1) : (i1) -> ()
      "fir.end"() : () -> ()
    }
    return
  }

  // CHECK-LABEL: @own_function
  // CHECK-NEXT:  fir.call @on_device(%arg0)
  func.func @own_function(%x: i32) {
    fir.call @on_device(%x) : (i32) -> ()
    return
  }

  // CHECK-LABEL: module @defines_it
  // CHECK:       fir.call @on_device()
  module @defines_it {
    func.func @on_device() -> i1 {
      %0 = fir.call @on_device() : () -> i1
      return %0 : i1
    }
  }

  // CHECK-LABEL: gpu.func @both
  // CHECK-NEXT:  arith.constant true
  gpu.module @cuda_device_mod {
    gpu.func @both() -> !fir.logical<4> {
      // expected-remark@+1 {{on_device() is true here}}
      %0 = fir.call @on_device() : () -> !fir.logical<4>
      gpu.return %0 : !fir.logical<4>
    }
  }
}
