// RUN: fir-opt-py --cuf-launch-attach-attr --remarks-filter=. --verify-diagnostics %s | FileCheck %s

// CHECK:      gpu.launch_func @m::@main_cufk_0 {{.*}} {cuf.proc_attr = #cuf.cuda_proc<global>}
// CHECK-NEXT: gpu.launch_func @m::@main_cufk_0 {{.*}} {cuf.proc_attr = #cuf.cuda_proc<grid_global>}
// CHECK-NEXT: gpu.launch_func @m::@other
// CHECK-NOT:  cuf.proc_attr
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @main_cufk_0() kernel { gpu.return }
    gpu.func @other() kernel { gpu.return }
  }
  func.func @main(%n: index) {
    // expected-remark@+1 {{the launch of 'main_cufk_0' is marked as global}}
    gpu.launch_func @m::@main_cufk_0 blocks in (%n, %n, %n) threads in (%n, %n, %n)
    gpu.launch_func @m::@main_cufk_0 blocks in (%n, %n, %n) threads in (%n, %n, %n) {cuf.proc_attr = #cuf.cuda_proc<grid_global>}
    gpu.launch_func @m::@other blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}
