// RUN: fir-opt-py --gpu-extract-device-code --split-input-file --verify-diagnostics %s | FileCheck %s

// The host's code and target go. The runtime must find a variable, and a constant may be in many files.
// CHECK-LABEL: module attributes {fir.kindmap = ""} {
// CHECK-NOT: @host
// CHECK: fir.global @saved
// CHECK: fir.global linkonce_odr @table
// CHECK: func.func @kernel() attributes {CConv = #llvm.cconv<ptx_kernelcc>, passthrough = {{..}}"nvvm.maxntid", "64,2,1"]]}
// CHECK: llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.tid.y"() : () -> i32
module attributes {fir.kindmap = "", gpu.container_module, llvm.target_triple = "x86_64-pc-linux-gnu"} {
  func.func private @host()
  gpu.module @device {
    fir.global internal @saved(1 : i32) : i32
    fir.global @table(2 : i32) constant : i32
    gpu.func @kernel() kernel attributes {known_block_size = array<i32: 64, 2, 1>} {
      %y = gpu.thread_id y
      gpu.return
    }
  }
}

// -----

// Where a barrier may be reached, a function is convergent and Flang must add no `noalias`.
// CHECK: @alone(%{{.*}}: !fir.ref<i32> {fir.bindc_name = "x"}, %{{.*}}: !fir.ref<i32> {fir.asynchronous}) {
// CHECK: @waits() attributes {convergent}
// CHECK: "llvm.nvvm.barrier.cta.sync.aligned.all"
// CHECK: @calls_waits(%{{.*}}: !fir.ref<i32> {fir.asynchronous, fir.bindc_name = "x"}) attributes {convergent}
// CHECK: @calls_other_file(%{{.*}}: !fir.ref<i32> {fir.asynchronous}) attributes {convergent}
module attributes {gpu.container_module} {
  gpu.module @device {
    func.func @alone(%x: !fir.ref<i32> {fir.bindc_name = "x"}, %not_a_dummy: !fir.ref<i32>) {
      return
    }
    func.func @waits() {
      gpu.barrier
      return
    }
    func.func @calls_waits(%x: !fir.ref<i32> {fir.bindc_name = "x"}) {
      fir.call @waits() : () -> ()
      return
    }
    func.func @calls_other_file(%x: !fir.ref<i32> {llvm.noalias}) {
      fir.call @other_file() : () -> ()
      return
    }
    func.func private @other_file()
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @kernel() kernel {
      // expected-error @+1 {{'gpu.subgroup_size' op cannot be lowered for a GPU}}
      %size = gpu.subgroup_size : index
      gpu.return
    }
  }
}
