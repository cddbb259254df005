// RUN: fir-opt-py --cuf-pipeline %s | FileCheck %s

fir.global @_QMmEcount(1 : i32) {data_attr = #cuf.cuda<device>} : i32
fir.global @_QMmEstep(5 : i32) {data_attr = #cuf.cuda<managed>} : i32
func.func private @set_device()
func.func private @use(!fir.ref<i32>)

// The address is that of the device which is current at each use.
// CHECK-LABEL: func.func @after_each_call
// CHECK-NOT:     GetDeviceAddress
// CHECK:         fir.call @set_device
// CHECK:         fir.call @_FortranACUFGetDeviceAddress
// CHECK:         fir.call @use
// CHECK:         fir.call @_FortranACUFGetDeviceAddress
// CHECK:         fir.call @use
func.func @after_each_call() {
  %0 = fir.address_of(@_QMmEcount) : !fir.ref<i32>
  %count = fir.declare %0 {uniq_name = "_QMmEcount"} : (!fir.ref<i32>) -> !fir.ref<i32>
  fir.call @set_device() : () -> ()
  fir.call @use(%count) : (!fir.ref<i32>) -> ()
  fir.call @use(%count) : (!fir.ref<i32>) -> ()
  return
}

// CHECK-LABEL: func.func @loop_without_calls
// CHECK:         fir.call @_FortranACUFGetDeviceAddress
// CHECK:         fir.do_loop
// CHECK-NOT:     GetDeviceAddress
// CHECK:         return
func.func @loop_without_calls(%n: index, %value: i32) {
  %0 = fir.address_of(@_QMmEstep) : !fir.ref<i32>
  %step = fir.declare %0 {uniq_name = "_QMmEstep"} : (!fir.ref<i32>) -> !fir.ref<i32>
  fir.do_loop %i = %n to %n step %n {
    fir.store %value to %step : !fir.ref<i32>
  }
  return
}

// CHECK-LABEL: llvm.func internal @__cudaFortranConstructor
// CHECK:         fir.call @_FortranACUFRegisterVariable
// CHECK:         fir.address_of(@_QMmEstep)
// CHECK:         fir.call @_FortranACUFRegisterManagedVariable
