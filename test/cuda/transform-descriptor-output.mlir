// RUN: fir-opt-py --verify-diagnostics --cuf-transform-device-func=check-io-output-descriptor %s
// RUN: fir-opt-py --cuf-transform-device-func %s | FileCheck %s

// CHECK: gpu.func @device(
func.func @device(%unit: !fir.ref<i8>, %data: !fir.box<none>) attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  // expected-error @below {{descriptor I/O is not supported in device code}}
  %0 = fir.call @_FortranAioOutputDescriptor(%unit, %data) : (!fir.ref<i8>, !fir.box<none>) -> i1
  return
}

func.func @host(%unit: !fir.ref<i8>, %data: !fir.box<none>) {
  %0 = fir.call @_FortranAioOutputDescriptor(%unit, %data) : (!fir.ref<i8>, !fir.box<none>) -> i1
  return
}
