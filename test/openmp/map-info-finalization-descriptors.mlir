// RUN: fir-opt-py --omp-map-info-finalization --split-input-file --verify-diagnostics %s | FileCheck %s

!heap = !fir.box<!fir.heap<!fir.array<?xf32>>>

// CHECK-LABEL: func @allocatable(
// CHECK: %[[BOUNDS:.*]] = omp.map.bounds
// CHECK: %[[FIELD:.*]] = fir.box_offset %arg0 base_addr
// CHECK: %[[DATA:.*]] = omp.map.info var_ptr(%arg0 : {{.*}}, f32) map_clauses(present, tofrom) capture(ByRef) var_ptr_ptr(%[[FIELD]] : {{.*}}) bounds(%[[BOUNDS]])
// CHECK: %[[BOX:.*]] = omp.map.info var_ptr(%arg0 {{.*}} map_clauses(always, to) capture(ByRef) members(%[[DATA]] : [0] :
// CHECK: omp.target map_entries(%[[BOX]] -> %{{.*}}, %[[DATA]] ->
// CHECK: omp.map.info {{.*}} map_clauses(close, to) capture(ByRef) members
// CHECK: omp.map.info {{.*}} map_clauses(from) capture(ByRef) members
func.func @allocatable(%a: !fir.ref<!heap>, %n: index) {
  %bounds = omp.map.bounds extent(%n : index)
  %0 = omp.map.info var_ptr(%a : !fir.ref<!heap>, !heap) map_clauses(present, tofrom) capture(ByRef) bounds(%bounds) -> !fir.ref<!heap>
  omp.target map_entries(%0 -> %inside : !fir.ref<!heap>) {
    omp.terminator
  }
  %1 = omp.map.info var_ptr(%a : !fir.ref<!heap>, !heap) map_clauses(close, storage) capture(ByRef) -> !fir.ref<!heap>
  omp.target_enter_data map_entries(%1 : !fir.ref<!heap>)
  %2 = omp.map.info var_ptr(%a : !fir.ref<!heap>, !heap) map_clauses(from) capture(ByRef) -> !fir.ref<!heap>
  omp.target_update map_entries(%2 : !fir.ref<!heap>)
  return
}

// CHECK-LABEL: func @on_the_device_already(
// CHECK-NEXT: omp.map.info {{.*}} map_clauses(always, to) capture(ByRef) ->
// CHECK-NEXT: omp.target has_device_addr(
func.func @on_the_device_already(%a: !fir.ref<!heap>) {
  %0 = omp.map.info var_ptr(%a : !fir.ref<!heap>, !heap) map_clauses(tofrom) capture(ByRef) -> !fir.ref<!heap>
  omp.target has_device_addr(%0 -> %inside : !fir.ref<!heap>) {
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @optional(
// CHECK-NEXT: %[[SLOT:.*]] = fir.alloca
// CHECK: fir.if
// CHECK-NEXT: fir.load
// CHECK-NEXT: fir.store {{.*}} to %[[SLOT]]
// CHECK: fir.box_offset %[[SLOT]]
func.func @optional(%given: !fir.ref<!heap>) {
  %a:2 = hlfir.declare %given {fortran_attrs = #fir.var_attrs<allocatable, optional>, uniq_name = "a"} : (!fir.ref<!heap>) -> (!fir.ref<!heap>, !fir.ref<!heap>)
  %0 = omp.map.info var_ptr(%a#1 : !fir.ref<!heap>, !heap) map_clauses(to) capture(ByRef) -> !fir.ref<!heap>
  omp.target_enter_data map_entries(%0 : !fir.ref<!heap>)
  return
}

// CHECK-LABEL: func @shared_map(
// CHECK-DAG: %[[ENTER:.*]] = omp.map.info {{.*}} map_clauses(always, to) capture(ByRef) members
// CHECK-DAG: %[[UPDATE:.*]] = omp.map.info {{.*}} map_clauses(to) capture(ByRef) members
// CHECK: omp.target_enter_data map_entries(%[[ENTER]], %
// CHECK: omp.target_update map_entries(%[[UPDATE]], %
func.func @shared_map(%a: !fir.ref<!heap>) {
  %0 = omp.map.info var_ptr(%a : !fir.ref<!heap>, !heap) map_clauses(to) capture(ByRef) -> !fir.ref<!heap>
  omp.target_enter_data map_entries(%0 : !fir.ref<!heap>)
  omp.target_update map_entries(%0 : !fir.ref<!heap>)
  return
}

// CHECK-LABEL: func @unused_map(
// CHECK-NOT: fir.box_offset
// CHECK-LABEL: func @character(
// CHECK: omp.map.info var_ptr(%arg0 : !fir.ref<!fir.boxchar<1>>, !fir.char<1,?>) {{.*}} var_ptr_ptr(
func.func @unused_map(%a: !fir.ref<!heap>) {
  %0 = omp.map.info var_ptr(%a : !fir.ref<!heap>, !heap) map_clauses(to) capture(ByRef) -> !fir.ref<!heap>
  return
}
func.func @character(%a: !fir.ref<!fir.boxchar<1>>) {
  %0 = omp.map.info var_ptr(%a : !fir.ref<!fir.boxchar<1>>, !fir.boxchar<1>) map_clauses(to) capture(ByRef) -> !fir.ref<!fir.boxchar<1>>
  omp.target_enter_data map_entries(%0 : !fir.ref<!fir.boxchar<1>>)
  return
}

// -----

!cell = !fir.type<cell{count:i32}>
!box = !fir.box<!fir.array<?x!cell>>
!data = !fir.ref<!fir.array<?x!cell>>

omp.declare_mapper @whole : !cell {
^bb0(%cell: !fir.ref<!cell>):
  %0 = omp.map.info var_ptr(%cell : !fir.ref<!cell>, !cell) map_clauses(tofrom) capture(ByRef) -> !fir.ref<!cell>
  omp.declare_mapper.info map_entries(%0 : !fir.ref<!cell>)
}

// CHECK-LABEL: func @assumed_shape(
// CHECK-NEXT: %[[SLOT:.*]] = fir.alloca
func.func @assumed_shape(%given: !box) {
  %scope = fir.dummy_scope : !fir.dscope
  %a:2 = hlfir.declare %given dummy_scope %scope {uniq_name = "a"} : (!box, !fir.dscope) -> (!box, !box)
  %data = fir.box_addr %a#1 : (!box) -> !data
  // The slot that this region gets cannot serve the code after it.
  // CHECK: omp.parallel {
  // CHECK-NEXT: %[[INNER:.*]] = fir.alloca
  // CHECK: %[[FIELD:.*]] = fir.box_offset %[[INNER]]
  // CHECK-NEXT: %[[DATA:.*]] = fir.load %[[FIELD]]
  // CHECK-NEXT: %[[MAP:.*]] = omp.map.info var_ptr(%[[DATA]] {{.*}} map_clauses(to) capture(ByRef) mapper(@whole)
  // CHECK-NEXT: omp.target_enter_data map_entries(%[[MAP]] :
  omp.parallel {
    %0 = omp.map.info var_ptr(%data : !data, !cell) map_clauses(to) capture(ByRef) mapper(@whole) -> !data
    omp.target_enter_data map_entries(%0 : !data)
    omp.terminator
  }
  // CHECK: fir.box_offset %[[SLOT]]
  // CHECK: %[[BOX:.*]] = omp.map.info var_ptr(%[[SLOT]] {{.*}} map_clauses(always, to) capture(ByRef) ->
  // CHECK: omp.target_data map_entries(%[[BOX]] : {{.*}}) use_device_addr(%{{.*}} -> %{{.*}}, %{{.*}} ->
  %1 = omp.map.info var_ptr(%data : !data, !cell) map_clauses(return_param) capture(ByRef) -> !data
  omp.target_data use_device_addr(%1 -> %inside : !data) {
    omp.terminator
  }
  // CHECK-COUNT-2: fir.box_offset %[[SLOT]]
  // CHECK-NOT: map_clauses(always, to) capture(ByRef) ->
  // CHECK: omp.target_data
  %2 = omp.map.info var_ptr(%data : !data, !cell) map_clauses(tofrom) capture(ByRef) -> !data
  %3 = omp.map.info var_ptr(%data : !data, !cell) map_clauses(return_param) capture(ByRef) -> !data
  omp.target_data map_entries(%2 : !data) use_device_ptr(%3 -> %inside : !data) {
    omp.terminator
  }
  return
}

// -----

func.func @no_descriptor(%a: !fir.ref<f32>) {
  // expected-error@+1 {{has a descriptor's type, but not the address of one}}
  %0 = omp.map.info var_ptr(%a : !fir.ref<f32>, !fir.box<f32>) map_clauses(to) capture(ByRef) -> !fir.ref<f32>
  omp.target_enter_data map_entries(%0 : !fir.ref<f32>)
  return
}

// -----

func.func @no_index(%a: !fir.ref<!fir.box<f32>>, %b: !fir.ref<f32>) {
  %member = omp.map.info var_ptr(%b : !fir.ref<f32>, f32) map_clauses(to) capture(ByRef) -> !fir.ref<f32>
  // expected-error@+1 {{needs an index for each member}}
  %0 = "omp.map.info"(%a, %member) <{map_capture_type = #omp<variable_capture_kind(ByRef)>, map_type = #omp<clause_map_flags to>, operandSegmentSizes = array<i32: 1, 0, 1, 0>, var_type = !fir.box<f32>}> : (!fir.ref<!fir.box<f32>>, !fir.ref<f32>) -> !fir.ref<!fir.box<f32>>
  omp.target_enter_data map_entries(%0 : !fir.ref<!fir.box<f32>>)
  return
}

// -----

!box = !fir.box<!fir.array<?xf32>>
!data = !fir.ref<!fir.array<?xf32>>
!cell = !fir.type<cell{count:i32}>
!class = !fir.class<!cell>

// A target region needs the descriptor of a dummy, and so do a parent and a dynamic type.
// CHECK-LABEL: func @descriptor_stays(
// CHECK: omp.target map_entries(%{{[^,]*}}, %{{[^,]*}} :
// CHECK: omp.target_enter_data map_entries(%{{[^,]*}}, %{{[^,]*}}, %{{[^,]*}} :
// CHECK: omp.target_enter_data map_entries(%{{[^,]*}}, %{{[^,]*}} :
func.func @descriptor_stays(%given: !box, %any: !class, %cell: !fir.ref<!cell>) {
  %scope = fir.dummy_scope : !fir.dscope
  %a:2 = hlfir.declare %given dummy_scope %scope {uniq_name = "a"} : (!box, !fir.dscope) -> (!box, !box)
  %data = fir.box_addr %a#1 : (!box) -> !data
  %0 = omp.map.info var_ptr(%data : !data, f32) map_clauses(to) capture(ByRef) -> !data
  omp.target map_entries(%0 -> %inside : !data) {
    omp.terminator
  }
  %1 = omp.map.info var_ptr(%data : !data, f32) map_clauses(to) capture(ByRef) -> !data
  %2 = omp.map.info var_ptr(%cell : !fir.ref<!cell>, !cell) map_clauses(to) capture(ByRef) members(%1 : [0] : !data) -> !fir.ref<!cell>
  omp.target_enter_data map_entries(%2 : !fir.ref<!cell>)
  %b:2 = hlfir.declare %any dummy_scope %scope {uniq_name = "b"} : (!class, !fir.dscope) -> (!class, !class)
  %object = fir.box_addr %b#1 : (!class) -> !fir.ref<!cell>
  %3 = omp.map.info var_ptr(%object : !fir.ref<!cell>, !cell) map_clauses(to) capture(ByRef) -> !fir.ref<!cell>
  omp.target_enter_data map_entries(%3 : !fir.ref<!cell>)
  return
}
