// RUN: fir-opt-py --cuf-pipeline --verify-diagnostics %s
// RUN: not fir-opt-py --cuf-convert %s 2>&1 | FileCheck %s --check-prefix=ALONE
// RUN: fir-opt-py --pass-pipeline='builtin.module(builtin.module(cuf-pipeline))' %s | FileCheck %s

// ALONE: error: 'cuf.kernel_launch' op needs a GPU module; run cuf-transform-device-func first
// CHECK: gpu.launch_func @cuda_device_mod::@kernel
// CHECK: gpu.func @kernel
module {
  // expected-error@+1 {{a nested module has device code, and needs passes of its own}}
  module {
    func.func @kernel() attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
      return
    }
    func.func @host(%n: i32) {
      cuf.kernel_launch @kernel<<<%n, %n, %n, %n, %n, %n>>>()
      return
    }
  }
}
