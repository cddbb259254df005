// RUN: fir-opt-py --omp-map-info-finalization --remarks-filter=. --verify-diagnostics %s -o %t
// RUN: FileCheck %s < %t
// A second run adds no map.
// RUN: grep -c omp.map.info %t > %t.count
// RUN: fir-opt-py --omp-map-info-finalization %t | grep -c omp.map.info | diff - %t.count

!heap = !fir.box<!fir.heap<!fir.array<?x!fir.char<1,?>>>>
!list = !fir.type<list{size:i32,items:!heap}>
!shelf = !fir.type<shelf{spare:!heap,names:!heap,inner:!list,rows:!fir.array<2x!list>}>

// CHECK-LABEL: func @used(
// CHECK: omp.map.info {{.*}} map_clauses(always, to) {{.*}}"s.names.implicit_map"
// CHECK: omp.map.info {{.*}}"s.items.implicit_map"
// CHECK: omp.map.info {{.*}} members({{.*}} : [1], [1, 0], [2, 1], [2, 1, 0] : {{.*}}{name = "s", partial_map = true}
func.func @used(%s: !fir.ref<!shelf>, %n: index) {
  // expected-remark@+4 {{mapped the component 'names', which the region uses}}
  // expected-remark@+3 {{mapped the component 'inner%items', which the region uses}}
  // expected-remark@+2 {{expanded the descriptor}}
  // expected-remark@+1 {{expanded the descriptor}}
  %0 = omp.map.info var_ptr(%s : !fir.ref<!shelf>, !shelf) map_clauses(tofrom) capture(ByRef) -> !fir.ref<!shelf> {name = "s"}
  omp.target map_entries(%0 -> %shelf : !fir.ref<!shelf>) {
    %names = hlfir.designate %shelf{"names"} {fortran_attrs = #fir.var_attrs<allocatable>} : (!fir.ref<!shelf>) -> !fir.ref<!heap>
    %inner = hlfir.designate %shelf{"inner"} : (!fir.ref<!shelf>) -> !fir.ref<!list>
    %items = hlfir.designate %inner{"items"} {fortran_attrs = #fir.var_attrs<allocatable>} : (!fir.ref<!list>) -> !fir.ref<!heap>
    omp.terminator
  }
  return
}

// Of a partial map only the members move, so a region that reads `size` needs the whole variable.
// CHECK-LABEL: func @with_other_component(
// CHECK: members({{.*}} : [1], [1, 0] : {{.*}}{name = "l"}
func.func @with_other_component(%l: !fir.ref<!list>) {
  // expected-remark@+2 {{mapped the component 'items'}}
  // expected-remark@+1 {{expanded the descriptor}}
  %0 = omp.map.info var_ptr(%l : !fir.ref<!list>, !list) map_clauses(tofrom) capture(ByRef) -> !fir.ref<!list> {name = "l"}
  omp.target map_entries(%0 -> %list : !fir.ref<!list>) {
    %items = hlfir.designate %list{"items"} {fortran_attrs = #fir.var_attrs<allocatable>} : (!fir.ref<!list>) -> !fir.ref<!heap>
    %size = hlfir.designate %list{"size"} : (!fir.ref<!list>) -> !fir.ref<i32>
    %1 = fir.load %size : !fir.ref<i32>
    omp.terminator
  }
  return
}

// A component takes its map type from the member that holds it.
// CHECK-LABEL: func @in_a_member(
// CHECK: omp.map.info {{.*}} map_clauses(from) capture(ByRef) var_ptr_ptr
// CHECK: members({{.*}} : [2], [2, 1], [2, 1, 0] :
func.func @in_a_member(%s: !fir.ref<!shelf>) {
  %part = hlfir.designate %s{"inner"} : (!fir.ref<!shelf>) -> !fir.ref<!list>
  %0 = omp.map.info var_ptr(%part : !fir.ref<!list>, !list) map_clauses(from) capture(ByRef) -> !fir.ref<!list>
  // expected-remark@+2 {{mapped the component}}
  // expected-remark@+1 {{expanded the descriptor}}
  %1 = omp.map.info var_ptr(%s : !fir.ref<!shelf>, !shelf) map_clauses(to) capture(ByRef) members(%0 : [2] : !fir.ref<!list>) -> !fir.ref<!shelf> {partial_map = true}
  omp.target map_entries(%1 -> %shelf : !fir.ref<!shelf>) {
    %inner = hlfir.designate %shelf{"inner"} : (!fir.ref<!shelf>) -> !fir.ref<!list>
    %items = hlfir.designate %inner{"items"} {fortran_attrs = #fir.var_attrs<allocatable>} : (!fir.ref<!list>) -> !fir.ref<!heap>
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @inside_an_allocatable(
// CHECK: members({{.*}} : [0], [0, 0] :
func.func @inside_an_allocatable(%box: !fir.ref<!fir.box<!fir.heap<!list>>>, %size: !fir.ref<i32>) {
  %0 = omp.map.info var_ptr(%size : !fir.ref<i32>, i32) map_clauses(to) capture(ByRef) -> !fir.ref<i32>
  // expected-remark@+1 {{expanded the descriptor}}
  %1 = omp.map.info var_ptr(%box : !fir.ref<!fir.box<!fir.heap<!list>>>, !fir.box<!fir.heap<!list>>) map_clauses(to) capture(ByRef) members(%0 : [0] : !fir.ref<i32>) -> !fir.ref<!fir.box<!fir.heap<!list>>>
  omp.target_enter_data map_entries(%1 : !fir.ref<!fir.box<!fir.heap<!list>>>)
  return
}

// CHECK-LABEL: omp.declare_mapper @deep
// CHECK: omp.declare_mapper.info map_entries(%{{.*}}, %{{.*}}, %{{.*}} :
omp.declare_mapper @deep : !list {
^bb0(%list: !fir.ref<!list>):
  %items = fir.coordinate_of %list, items : (!fir.ref<!list>) -> !fir.ref<!heap>
  // expected-remark@+1 {{expanded the descriptor}}
  %0 = omp.map.info var_ptr(%items : !fir.ref<!heap>, !heap) map_clauses(tofrom) capture(ByRef) -> !fir.ref<!heap>
  %1 = omp.map.info var_ptr(%list : !fir.ref<!list>, !list) map_clauses(tofrom) capture(ByRef) members(%0 : [1] : !fir.ref<!heap>) -> !fir.ref<!list>
  omp.declare_mapper.info map_entries(%1 : !fir.ref<!list>)
}

// CHECK-LABEL: func @left_to_others(
// CHECK-NOT: members
func.func @left_to_others(%l: !fir.ref<!list>) {
  %0 = omp.map.info var_ptr(%l : !fir.ref<!list>, !list) map_clauses(tofrom) capture(ByRef) mapper(@deep) -> !fir.ref<!list>
  %1 = omp.map.info var_ptr(%l : !fir.ref<!list>, !list) map_clauses(tofrom) capture(ByRef) -> !fir.ref<!list>
  omp.target has_device_addr(%1 -> %there : !fir.ref<!list>) map_entries(%0 -> %list : !fir.ref<!list>) {
    %a = hlfir.designate %list{"items"} {fortran_attrs = #fir.var_attrs<allocatable>} : (!fir.ref<!list>) -> !fir.ref<!heap>
    %b = hlfir.designate %there{"items"} {fortran_attrs = #fir.var_attrs<allocatable>} : (!fir.ref<!list>) -> !fir.ref<!heap>
    omp.terminator
  }
  return
}

// Neither a plain component nor one in an array of derived type gets a map.
// CHECK-LABEL: func @not_mapped(
// CHECK-NOT: members
func.func @not_mapped(%s: !fir.ref<!shelf>) {
  %0 = omp.map.info var_ptr(%s : !fir.ref<!shelf>, !shelf) map_clauses(tofrom) capture(ByRef) -> !fir.ref<!shelf>
  omp.target map_entries(%0 -> %shelf : !fir.ref<!shelf>) {
    %inner = hlfir.designate %shelf{"inner"} : (!fir.ref<!shelf>) -> !fir.ref<!list>
    %size = hlfir.designate %inner{"size"} : (!fir.ref<!list>) -> !fir.ref<i32>
    %n = arith.constant 2 : index
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    %row = hlfir.designate %shelf{"rows"} <%shape> (%n) : (!fir.ref<!shelf>, !fir.shape<1>, index) -> !fir.ref<!list>
    %length = hlfir.designate %row{"size"} : (!fir.ref<!list>) -> !fir.ref<i32>
    omp.terminator
  }
  return
}
