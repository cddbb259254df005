// RUN: fir-opt-py --acc-fir-map-info-prep %s | FileCheck %s

!data = !fir.ptr<!fir.array<?xi16>>
!pointer = !fir.box<!data>
!slot = !fir.ref<!pointer>
!dummy = !fir.box<!fir.array<9xi16>>

// CHECK-LABEL: func.func @the_variable_is_the_descriptor
// CHECK: acc.map_info varPtr(%arg0 : {{[^)]*}}) size(%c0_i64 : i64) elementSize(2) descKind(cfi) mapFlags(ptr_and_obj,attach)
// CHECK: acc.map_info var(%arg1 : {{[^)]*}}) size(%c0_i64{{.*}} : i64) elementSize(2) descKind(cfi) mapFlags(to)
// CHECK: acc.map_info varPtr(%arg2 : {{.*}} elementSize(16) descKind(cfi) mapFlags(to,ptr_and_obj,implicit)
!class = !fir.ref<!fir.class<!fir.ptr<!fir.type<body{mass:f64,id:i8}>>>>
func.func @the_variable_is_the_descriptor(%slot: !slot, %dummy: !dummy, %class: !class) {
  %0 = acc.attach varPtr(%slot : !slot) -> !slot
  %1 = acc.copyin var(%dummy : !dummy) -> !dummy
  %2 = acc.copyin varPtr(%class : !class) implicit(true) -> !class
  return
}

// CHECK-LABEL: func.func @target_of_a_pointer
// CHECK: %[[BOX:.*]] = fir.load %arg0
// CHECK: varPtrPtr(%arg0 : {{[^)]*}}) desc(%[[BOX]] : {{.*}} name("data") descKind(cfi) mapFlags(to,ptr_and_obj)
// CHECK: var(%[[BOX]] : {{[^)]*}}) varPtrPtr(%arg0 : {{[^)]*}}) size({{.*}} name("box") descKind(cfi) mapFlags(to,ptr_and_obj)
// CHECK: varPtrPtr(%arg1 : {{[^)]*}}) desc(%[[BOX]] : {{.*}} name("given")
func.func @target_of_a_pointer(%slot: !slot, %other: !slot) {
  %box = fir.load %slot : !slot
  %data = fir.box_addr %box : (!pointer) -> !data
  %0 = acc.copyin varPtr(%data : !data) name("data") -> !data
  %1 = acc.copyin var(%box : !pointer) name("box") -> !pointer
  %2 = acc.copyin varPtr(%data : !data) varPtrPtr(%other : !slot) name("given") -> !data
  return
}

// CHECK-LABEL: func.func @implicit_clauses_infer_nothing
// CHECK: acc.map_info varPtr({{[^)]*}}) size({{.*}} name("data") descKind(none) mapFlags(to,implicit)
// CHECK: acc.map_info var({{[^)]*}}) size({{.*}} name("box") descKind(cfi) mapFlags(to,implicit)
// CHECK: varPtrPtr(%arg0 : {{[^)]*}}) size({{.*}} name("given") descKind(none) mapFlags(to,ptr_and_obj,implicit)
func.func @implicit_clauses_infer_nothing(%slot: !slot) {
  %box = fir.load %slot : !slot
  %data = fir.box_addr %box : (!pointer) -> !data
  %0 = acc.copyin varPtr(%data : !data) implicit(true) name("data") -> !data
  %1 = acc.copyin var(%box : !pointer) implicit(true) name("box") -> !pointer
  %2 = acc.copyin varPtr(%data : !data) varPtrPtr(%slot : !slot) implicit(true) name("given") -> !data
  return
}

// CHECK-LABEL: func.func @no_pointer_or_no_slot
// CHECK-NOT: varPtrPtr
// CHECK: size(%c18_i64 : i64) elementSize(2) name("data") descKind(none) mapFlags(to)
// CHECK-NOT: varPtrPtr
// CHECK: name("box") descKind(cfi) mapFlags(to)
// CHECK-NOT: varPtrPtr
// CHECK: name("unloaded") descKind(none) mapFlags(to)
func.func @no_pointer_or_no_slot(%slot: !fir.ref<!dummy>, %pointer: !pointer) {
  %box = fir.load %slot : !fir.ref<!dummy>
  %data = fir.box_addr %box : (!dummy) -> !fir.ref<!fir.array<9xi16>>
  %0 = acc.copyin varPtr(%data : !fir.ref<!fir.array<9xi16>>) name("data") -> !fir.ref<!fir.array<9xi16>>
  %1 = acc.copyin var(%box : !dummy) name("box") -> !dummy
  %target = fir.box_addr %pointer : (!pointer) -> !data
  %2 = acc.copyin varPtr(%target : !data) name("unloaded") -> !data
  return
}

// The tuple of a host association is not on the device, so nothing can be attached there.
// CHECK-LABEL: func.func @host_associated
// CHECK: acc.map_info varPtr({{[^)]*}}) size({{.*}} descKind(cfi) mapFlags(to,ptr_and_obj)
func.func @host_associated(%in_tuple: !fir.llvm_ptr<!slot>) {
  %slot = fir.load %in_tuple : !fir.llvm_ptr<!slot>
  %0 = acc.copyin varPtr(%slot : !slot) -> !slot
  return
}

// CHECK-LABEL: func.func @procedure_pointer
// CHECK: size(%c8_i64 : i64) elementSize(8) descKind(none) mapFlags(to)
func.func @procedure_pointer(%p: !fir.ref<!fir.boxproc<() -> ()>>) {
  %0 = acc.copyin varPtr(%p : !fir.ref<!fir.boxproc<() -> ()>>) -> !fir.ref<!fir.boxproc<() -> ()>>
  return
}
