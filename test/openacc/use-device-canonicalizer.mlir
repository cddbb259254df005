// RUN: fir-opt-py --acc-use-device-canonicalizer %s | FileCheck %s

!names = !fir.box<!fir.heap<!fir.array<?x!fir.char<4,?>>>>
!strided = !fir.box<!fir.array<?xf32>>
!any = !fir.class<!fir.type<shape{area:f32}>>

// CHECK-LABEL: func.func @allocatable(
// CHECK:         %[[BOX:.*]] = fir.load %arg0
// CHECK-NEXT:    %[[HOST:.*]] = fir.box_addr %[[BOX]]
// CHECK-NEXT:    %[[DEVICE:.*]] = acc.use_device varPtr(%[[HOST]] :
// CHECK-NEXT:    acc.host_data dataOperands(%[[DEVICE]] : !fir.heap<{{[^,]*}},?>>>) {
// CHECK-NEXT:      %[[DIM:.*]]:3 = fir.box_dims %[[BOX]]
// CHECK:           %[[LENGTH:.*]] = arith.divsi %{{.*}}, %c4
// CHECK-NEXT:      %[[SHAPE:.*]] = fir.shape_shift %[[DIM]]#0, %[[DIM]]#1
// CHECK-NEXT:      %[[NEW:.*]] = fir.embox %[[DEVICE]](%[[SHAPE]]) typeparams %[[LENGTH]]
// CHECK:           fir.store %[[NEW]] to %[[SLOT:.*]] :
// CHECK-NEXT:      fir.call @use(%[[SLOT]])
func.func @allocatable(%names: !fir.ref<!names>, %n: !fir.ref<i32>) {
  %0 = acc.use_device varPtr(%names : !fir.ref<!names>) -> !fir.ref<!names>
  %unused = acc.use_device varPtr(%n : !fir.ref<i32>) -> !fir.ref<i32>
  acc.host_data dataOperands(%0, %unused : !fir.ref<!names>, !fir.ref<i32>) {
    fir.call @use(%0) : (!fir.ref<!names>) -> ()
    acc.terminator
  }
  return
}

// The strides are kept, and an absent argument is not read.
// CHECK-LABEL: func.func @optional_section(
// CHECK:         %[[PRESENT:.*]] = fir.is_present %[[BOX:.*]] :
// CHECK-NEXT:    fir.if %[[PRESENT]]
// CHECK-NEXT:      fir.box_addr %[[BOX]]
// CHECK:         %[[DEVICE:.*]] = acc.use_device
// CHECK:           %[[NEW:.*]] = fir.if %[[PRESENT]]
// CHECK:             fir.store %[[BOX]] to %[[SLOT:.*]] :
// CHECK-NEXT:        %[[ADDRESS:.*]] = fir.convert %[[DEVICE]]
// CHECK-NEXT:        %[[START:.*]] = fir.convert %[[SLOT]]
// CHECK-NEXT:        llvm.store %[[ADDRESS]], %[[START]]
// CHECK:             fir.absent
// CHECK:           fir.call @use(%[[NEW]])
func.func @optional_section(%a: !strided {fir.optional}) {
  %0 = fir.declare %a {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "a"} : (!strided) -> !strided
  %1 = acc.use_device var(%0 : !strided) -> !strided
  acc.host_data dataOperands(%1 : !strided) {
    fir.call @use(%1) : (!strided) -> ()
    acc.terminator
  }
  return
}

// CHECK-LABEL: func.func @polymorphic(
// CHECK:         fir.embox %{{.*}} source_box %arg0
func.func @polymorphic(%a: !any) {
  %0 = acc.use_device var(%a : !any) -> !any
  acc.host_data dataOperands(%0 : !any) {
    fir.call @use(%0) : (!any) -> ()
    acc.terminator
  }
  return
}

// CHECK-LABEL: func.func @nothing_used(
// CHECK-NEXT:    fir.call @other()
// CHECK-NEXT:    return
func.func @nothing_used(%a: !strided) {
  %0 = acc.use_device var(%a : !strided) -> !strided
  acc.host_data dataOperands(%0 : !strided) {
    fir.call @other() : () -> ()
    acc.terminator
  }
  return
}
