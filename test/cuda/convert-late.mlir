// RUN: fir-opt-py --cuf-convert-late %s | FileCheck %s

fir.global @grid {data_attr = #cuf.cuda<device>} : i32
fir.global @shared {data_attr = #cuf.cuda<managed>} : i32
fir.global @shared.managed.ptr : !fir.llvm_ptr<i8>

// CHECK-LABEL: func.func @host()
// CHECK:         fir.call @_FortranACUFGetDeviceAddress
// CHECK:         %[[HOLDER:.*]] = fir.address_of(@shared.managed.ptr)
// CHECK-NEXT:    fir.load %[[HOLDER]]
// CHECK:         %[[WHERE:.*]] = arith.constant false
// CHECK-NEXT:    %[[ACTIVE:.*]] = fir.call @_FortranACUFDeviceIsActive()
// CHECK-NEXT:    return %[[WHERE]], %[[ACTIVE]]
func.func @host() -> (i1, i1) attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>} {
  %0 = cuf.device_address @grid -> !fir.ref<i32>
  %1 = cuf.device_address @shared -> !fir.ref<i32>
  %2 = cuf.on_device : i1
  %3 = cuf.device_is_active : i1
  return %2, %3 : i1, i1
}

// CHECK-LABEL: func.func @device()
// CHECK:         return %true, %false
func.func @device() -> (i1, i1) attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  %0 = cuf.on_device : i1
  %1 = cuf.device_is_active : i1
  return %0, %1 : i1, i1
}
