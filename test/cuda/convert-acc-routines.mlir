// RUN: fir-opt-py --cuf-convert=defer-acc-routine-data-transfers %s | FileCheck %s --check-prefixes=CHECK,DEFER
// RUN: fir-opt-py --cuf-convert %s | FileCheck %s --check-prefixes=CHECK,NOW

// CHECK-LABEL: func.func @routine(
// DEFER-NEXT:    cuf.data_transfer
// DEFER-NEXT:    cuf.on_device
// NOW:           fir.call @_FortranACUFDataTransferPtrPtr
// NOW:           arith.constant false
func.func @routine(%a: !fir.ref<i32>, %b: !fir.ref<i32>) -> i1 attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  cuf.data_transfer %a to %b {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.ref<i32>, !fir.ref<i32>
  %0 = cuf.on_device : i1
  return %0 : i1
}

!array = !fir.ref<!fir.array<4xf32>>
!allocatable = !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
!pointer = !fir.ref<!fir.box<!fir.ptr<!fir.array<?xf32>>>>

// CHECK-LABEL: func.func @device_copy(
// CHECK-NEXT:    %[[LOADED:.*]] = fir.load %arg0
// CHECK-NEXT:    %[[REAL:.*]] = fir.convert %[[LOADED]] : (i32) -> f32
// CHECK-NEXT:    fir.store %[[REAL]] to %arg1
// CHECK-NEXT:    %[[SOURCE:.*]] = fir.embox %arg2
// CHECK-NEXT:    hlfir.assign %[[SOURCE]] to %arg3 realloc
// CHECK:         %[[TARGET:.*]] = fir.load %arg4
// CHECK-NEXT:    hlfir.assign %{{.*}} to %[[TARGET]] :
// CHECK:         %[[WHOLE:.*]] = fir.embox %arg2
// CHECK-NEXT:    hlfir.assign %{{.*}} to %[[WHOLE]] : f32
func.func @device_copy(%n: !fir.ref<i32>, %x: !fir.ref<f32>, %a: !array, %h: !allocatable, %p: !pointer)
    attributes {acc.specialized_routine = #acc.specialized_routine<@r, <seq>, "routine">} {
  cuf.data_transfer %n to %x {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.ref<i32>, !fir.ref<f32>
  cuf.data_transfer %a to %h {transfer_kind = #cuf.cuda_transfer<host_device>} : !array, !allocatable
  cuf.data_transfer %h to %p {transfer_kind = #cuf.cuda_transfer<device_host>} : !allocatable, !pointer
  cuf.data_transfer %x to %a {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.ref<f32>, !array
  return
}
