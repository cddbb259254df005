// RUN: fir-opt-py --split-input-file --verify-diagnostics --cuf-duplicate-device-func --cuf-duplicate-device-func %s | FileCheck %s
// RUN: fir-opt-py --split-input-file --verify-diagnostics --cuf-duplicate-device-func --cuf-transform-device-func %s | FileCheck %s --check-prefix=MOVED

// CHECK:      func.func @both() {{.*}}host_device
// CHECK-NEXT:   fir.address_of(@plain)
// CHECK:      func.func @both.device() attributes {cuf.device_copy_of = @both, cuf.proc_attr = #cuf.cuda_proc<device>} {
// CHECK-NEXT:   fir.address_of(@plain.device)
// CHECK-NEXT:   fir.call @routine()
// CHECK-NEXT:   fir.call @elsewhere()
// CHECK:      func.func @plain.device() {{.*}}stack_arrays = false, small_array_threshold = 8
// CHECK-NOT:  .device()
// CHECK:      func.func @host(
// CHECK-NEXT:   fir.call @both()
// CHECK-NEXT:   cuf.kernel
// CHECK-NEXT:     fir.call @both.device()

// MOVED-NOT:  .device
// MOVED:      func.func @both()
// MOVED-NOT:  .device
// MOVED:      gpu.module @cuda_device_mod
// MOVED:        gpu.func @both()
// MOVED-NEXT:     fir.address_of(@plain)
// MOVED:        gpu.func @plain()
func.func @both() attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>} {
  %0 = fir.address_of(@plain) : () -> ()
  fir.call @routine() : () -> ()
  fir.call @elsewhere() : () -> ()
  return
}
func.func @plain() attributes {fir.allocation_policy = #fir.allocation_policy<stack_arrays = true, small_array_threshold = 8, total_stack_limit = 64>} {
  return
}
func.func @routine() attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  return
}
func.func private @elsewhere()
func.func @host(%n: index, %size: i32) {
  fir.call @both() : () -> ()
  cuf.kernel<<<%size, %size>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
    fir.call @both() : () -> ()
    "fir.end"() : () -> ()
  }
  return
}

// -----

func.func private @both.device()
// expected-error @below {{cannot create the device copy of this procedure: the symbol 'both.device' is already taken}}
func.func @both() attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>} {
  return
}

// -----

// A copy is dropped if the GPU module defines the original's name already.
// MOVED-LABEL: func.func @done()
// MOVED-NOT:   .device
// MOVED:       gpu.func @done()
// MOVED-NOT:   gpu.func
func.func @done() attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>} {
  return
}
gpu.module @cuda_device_mod {
  gpu.func @done() {
    gpu.return
  }
}
