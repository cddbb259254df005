// RUN: fir-opt-py --acc-repair-frontend --remarks-filter=. --verify-diagnostics %s -o %t
// RUN: FileCheck %s < %t
// RUN: fir-opt-py --acc-repair-frontend %t | diff - %t

!int = !fir.ref<i32>
!row = !fir.ref<!fir.array<8xi32>>
!box = !fir.box<!fir.array<8xi32>>
!cell = !fir.type<cell{v:!fir.array<8xi32>}>
acc.private.recipe @own : !int init {
^bb0(%original: !int):
  acc.yield %original : !int
}

// The body has a declare of the copy, and uses that of the mapping.
// CHECK-LABEL: func.func @combined
// CHECK:       %[[OWN:.*]] = acc.private
// CHECK-NEXT:  acc.loop
// CHECK-NEXT:  %[[S:.*]]:2 = hlfir.declare %[[OWN]] {uniq_name = "s"}
// CHECK-NEXT:  fir.call @use(%[[S]]#0, %[[S]]#1, %arg1)
func.func @combined(%argument: !int, %other: !int, %scope: !fir.dscope) {
  %mapped = acc.copyin varPtr(%argument : !int) -> !int
  acc.parallel dataOperands(%mapped : !int) {
    %s:2 = hlfir.declare %mapped dummy_scope %scope arg 1 {uniq_name = "s"} : (!int, !fir.dscope) -> (!int, !int)
    // expected-remark@+1 {{the body now uses the copy of 's'}}
    %own = acc.private varPtr(%s#0 : !int) recipe(@own) -> !int
    acc.loop private(%own : !int) {
      %dead:2 = hlfir.declare %own {uniq_name = "s"} : (!int) -> (!int, !int)
      fir.call @use(%s#0, %s#1, %other) : (!int, !int, !int) -> ()
      acc.yield
    } attributes {seq = [#acc.device_type<none>], unstructured}
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @range
// CHECK:       %[[OWN:.*]] = acc.private
// CHECK-NEXT:  acc.serial
// CHECK-NEXT:  %[[DATA:.*]] = fir.box_addr %[[OWN]]
// CHECK-NEXT:  %[[A:.*]] = fir.declare %[[DATA]]
// CHECK-NEXT:  fir.array_coor %[[A]](%{{.*}}) %arg1
// CHECK-NEXT:  fir.array_coor %[[ORIGINAL:[0-9]+]](%{{.*}}) %c0
// CHECK-NEXT:  fir.embox %[[A]]
// CHECK-NOT:   %[[ORIGINAL]]
// CHECK:       return
func.func @range(%argument: !row, %i: index) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %shape = fir.shape_shift %zero, %i : (index, index) -> !fir.shapeshift<1>
  %slice = fir.slice %two, %i, %i : (index, index, index) -> !fir.slice<1>
  %a = fir.declare %argument(%shape) {uniq_name = "a"} : (!row, !fir.shapeshift<1>) -> !row
  %box = fir.embox %a(%shape) : (!row, !fir.shapeshift<1>) -> !box
  %part = acc.bounds lowerbound(%two : index) upperbound(%i : index)
  // expected-remark@+1 {{the body now uses the copy of 'a'}}
  %own = acc.private var(%box : !box) bounds(%part) recipe(@own) -> !box
  acc.serial private(%own : !box) {
    %inside = fir.array_coor %a(%shape) %i : (!row, !fir.shapeshift<1>, index) -> !int
    %outside = fir.array_coor %a(%shape) %zero : (!row, !fir.shapeshift<1>, index) -> !int
    %section = fir.embox %a(%shape) [%slice] : (!row, !fir.shapeshift<1>, !fir.slice<1>) -> !box
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @elements
// CHECK:       %[[FIRST:.*]] = acc.private
// CHECK:       %[[SECOND:.*]] = acc.private
// CHECK:       hlfir.designate %[[SECOND]] (%c2)
// CHECK:       %[[INNER:.*]] = arith.select %{{.*}}, %[[SECOND]], %arg0
// CHECK:       %[[CHOSEN:.*]] = arith.select %{{.*}}, %[[FIRST]], %[[INNER]]
// CHECK-NEXT:  hlfir.designate %[[CHOSEN]] (%arg1)
// CHECK-NEXT:  acc.cache varPtr(%[[FIRST]]
// CHECK-NEXT:  fir.is_present %arg0
func.func @elements(%a: !row {fir.bindc_name = "a"}, %i: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %at0 = acc.bounds lowerbound(%zero : index) upperbound(%zero : index) startIdx(%one : index)
  %at1 = acc.bounds lowerbound(%one : index) upperbound(%one : index) startIdx(%one : index)
  // expected-remark@+1 {{the body now uses the copy of 'a'}}
  %first = acc.private varPtr(%a : !row) bounds(%at0) recipe(@own) -> !row
  // expected-remark@+1 {{the body now uses the copy of 'a'}}
  %second = acc.private varPtr(%a : !row) bounds(%at1) recipe(@own) -> !row
  acc.serial private(%first, %second : !row, !row) {
    %known = hlfir.designate %a (%two) : (!row, index) -> !int
    %unknown = hlfir.designate %a (%i) : (!row, index) -> !int
    %cached = acc.cache varPtr(%a : !row) bounds(%at0) -> !row
    %present = fir.is_present %a : (!row) -> i1
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @component
// CHECK:       %[[OWN:.*]] = acc.private
// CHECK:       %[[DATA:.*]] = fir.box_addr %[[OWN]]
// CHECK-NEXT:  %[[V:.*]]:2 = hlfir.declare %[[DATA]](%{{.*}}) {uniq_name = "cells(n)%v"}
// CHECK-NEXT:  hlfir.designate %[[V]]#0 (%arg2)
// CHECK-NEXT:  %[[OTHER:.*]] = hlfir.designate %arg0 (%arg2)
// CHECK-NEXT:  hlfir.designate %[[OTHER]]{"v"}
func.func @component(%cells: !fir.ref<!fir.array<2x!cell>>, %n: !int, %i: index) {
  %shape = fir.shape_shift %i, %i : (index, index) -> !fir.shapeshift<1>
  %0 = fir.load %n : !int
  %cell = hlfir.designate %cells (%0) : (!fir.ref<!fir.array<2x!cell>>, i32) -> !fir.ref<!cell>
  %v = hlfir.designate %cell{"v"} shape %shape : (!fir.ref<!cell>, !fir.shapeshift<1>) -> !box
  %part = acc.bounds extent(%i : index)
  // expected-remark@+1 {{the body now uses the copy of 'cells(n)%v'}}
  %own = acc.private var(%v : !box) bounds(%part) recipe(@own) -> !box {name = "cells(n)%v"}
  acc.serial private(%own : !box) {
    %1 = fir.load %n : !int
    %same = hlfir.designate %cells (%1) : (!fir.ref<!fir.array<2x!cell>>, i32) -> !fir.ref<!cell>
    %2 = hlfir.designate %same{"v"} <%shape> (%i) : (!fir.ref<!cell>, !fir.shapeshift<1>, index) -> !int
    %other = hlfir.designate %cells (%i) : (!fir.ref<!fir.array<2x!cell>>, index) -> !fir.ref<!cell>
    %3 = hlfir.designate %other{"v"} <%shape> (%i) : (!fir.ref<!cell>, !fir.shapeshift<1>, index) -> !int
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @do_variable
// CHECK:       %[[OWN:.*]] = acc.private
// CHECK-NEXT:  acc.loop private(%[[OWN]] :
// CHECK:       %[[SEVEN:.*]] = arith.constant 7 : index
// CHECK-NEXT:  %[[FINAL:.*]] = arith.index_cast %[[SEVEN]]
// CHECK:       auto_
// CHECK-NEXT:  fir.store %[[FINAL]] to %[[OWN]]
// CHECK-NEXT:  fir.load %[[OWN]]
// CHECK:       auto_
// CHECK-NEXT:  acc.yield
func.func @do_variable(%k: !int {fir.bindc_name = "k"}) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %six = arith.constant 6 : i32
  acc.parallel {
    // expected-remark@+1 {{the body now uses the copy of 'k'}}
    acc.loop control(%i : i32) = (%one : i32) to (%six : i32) step (%one : i32) {
      %0 = acc.private varPtr(%k : !int) recipe(@own) -> !int {implicit = true}
      // expected-remark@+1 {{'k' keeps its value after the loop}}
      acc.loop private(%0 : !int) control(%j : i32) = (%one : i32) to (%six : i32) step (%two : i32) {
        fir.store %j to %0 : !int
        acc.yield
      } attributes {auto_ = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
      fir.load %k : !int
      %1 = acc.private varPtr(%k : !int) recipe(@own) -> !int {implicit = true}
      acc.loop private(%1 : !int) control(%j : i32) = (%one : i32) to (%six : i32) step (%two : i32) {
        fir.store %j to %1 : !int
        acc.yield
      } attributes {auto_ = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
      acc.yield
    } attributes {independent = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
    acc.yield
  }
  return
}

// FIR's forms: a descriptor that is made only if the argument is present, and a component.
// CHECK-LABEL: func.func @fir_forms
// CHECK:       %[[OWN:.*]] = acc.private var(
// CHECK:       %[[FIELD:.*]] = acc.private varPtr(
// CHECK-NEXT:  acc.serial
// CHECK:       %[[A:.*]] = fir.declare %[[OWN]]
// CHECK:       %[[GUARDED:.*]] = fir.if
// CHECK-NEXT:  fir.rebox %[[A]]
// CHECK:       fir.array_coor %[[GUARDED]]
// CHECK-NEXT:  fir.call @use(%[[FIELD]])
func.func @fir_forms(%argument: !box, %cell: !fir.ref<!cell>, %i: index) {
  %shift = fir.shift %i : (index) -> !fir.shift<1>
  %a = fir.declare %argument(%shift) {uniq_name = "a"} : (!box, !fir.shift<1>) -> !box
  %present = fir.is_present %a : (!box) -> i1
  %guarded = fir.if %present -> (!box) {
    %0 = fir.rebox %a(%shift) : (!box, !fir.shift<1>) -> !box
    fir.result %0 : !box
  } else {
    %0 = fir.absent !box
    fir.result %0 : !box
  }
  %range = acc.bounds extent(%i : index)
  %v = fir.coordinate_of %cell, v : (!fir.ref<!cell>) -> !row
  // expected-remark@+1 {{the body now uses the copy of 'a'}}
  %own = acc.private var(%guarded : !box) bounds(%range) recipe(@own) -> !box {name = "a"}
  // expected-remark@+1 {{the body now uses the copy of an unnamed variable}}
  %field = acc.private varPtr(%v : !row) recipe(@own) -> !row
  acc.serial private(%own, %field : !box, !row) {
    %0 = fir.array_coor %guarded(%shift) %i : (!box, !fir.shift<1>, index) -> !int
    %1 = fir.coordinate_of %cell, v : (!fir.ref<!cell>) -> !row
    fir.call @use(%1) : (!row) -> ()
    acc.yield
  }
  return
}

// No independent loop needs a copy of the variable, or it has one already.
// CHECK-LABEL: func.func @do_variable_not_shared
// CHECK:       auto_
// CHECK-NEXT:  fir.store %{{.*}} to %arg0
// CHECK:       acc.parallel
// CHECK-NEXT:  %[[OWN:.*]] = acc.private
// CHECK-NEXT:  acc.loop private(%[[OWN]] : !fir.ref<i32>) control
// CHECK:       auto_
// CHECK-NEXT:  fir.store %{{.*}} to %[[OWN]]
func.func @do_variable_not_shared(%k: !int {fir.bindc_name = "k"}, %n: i32) {
  acc.serial {
    %0 = acc.private varPtr(%k : !int) recipe(@own) -> !int {implicit = true}
    // expected-remark@+1 {{'k' keeps its value after the loop}}
    acc.loop private(%0 : !int) control(%j : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      fir.store %j to %0 : !int
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
    fir.load %k : !int
    acc.yield
  }
  acc.parallel {
    // expected-remark@+1 {{the body now uses the copy of 'k'}}
    %0 = acc.private varPtr(%k : !int) recipe(@own) -> !int
    acc.loop private(%0 : !int) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      %1 = acc.private varPtr(%k : !int) recipe(@own) -> !int {implicit = true}
      // expected-remark@+1 {{'k' keeps its value after the loop}}
      acc.loop private(%1 : !int) control(%j : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
        fir.store %j to %1 : !int
        acc.yield
      } attributes {auto_ = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
      fir.load %k : !int
      acc.yield
    } attributes {independent = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
    acc.yield
  }
  return
}

// The program itself made this variable private to the loop.
// CHECK-LABEL: func.func @do_variable_in_clause
// CHECK:       auto_
// CHECK-NEXT:  fir.load %arg0
func.func @do_variable_in_clause(%k: !int, %n: i32) {
  acc.serial {
    %0 = acc.private varPtr(%k : !int) recipe(@own) -> !int
    acc.loop private(%0 : !int) control(%j : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      fir.store %j to %0 : !int
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
    fir.load %k : !int
    acc.yield
  }
  return
}

// Without lower bounds, subscripts count from 1, and a clause's bounds from 0.
// CHECK-LABEL: func.func @counted_from_one
// CHECK:       %[[OWN:.*]] = acc.private
// CHECK:       fir.array_coor %arg0(%{{.*}}) %c2
// CHECK-NEXT:  fir.array_coor %[[OWN]] %c3
func.func @counted_from_one(%a: !row, %n: index) {
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %part = acc.bounds lowerbound(%two : index) upperbound(%three : index)
  // expected-remark@+1 {{the body now uses the copy}}
  %own = acc.private varPtr(%a : !row) bounds(%part) recipe(@own) -> !row
  acc.serial private(%own : !row) {
    fir.array_coor %a(%shape) %two : (!row, !fir.shape<1>, index) -> !int
    fir.array_coor %a %three : (!row, index) -> !int
    acc.yield
  }
  return
}

// Neither a slot that is stored twice nor a choice stands for one variable.
// CHECK-LABEL: func.func @other_variables
// CHECK:       %[[CHOSEN:.*]] = fir.if
// CHECK:       fir.call @use(%arg0, %[[CHOSEN]])
func.func @other_variables(%a: !box, %b: !box, %first: i1) {
  %slot = fir.alloca !box
  fir.store %a to %slot : !fir.ref<!box>
  fir.store %b to %slot : !fir.ref<!box>
  %chosen = fir.if %first -> (!fir.ref<!box>) {
    fir.result %slot : !fir.ref<!box>
  } else {
    %0 = fir.absent !fir.ref<!box>
    fir.result %0 : !fir.ref<!box>
  }
  %own = acc.private varPtr(%slot : !fir.ref<!box>) recipe(@own) -> !fir.ref<!box>
  acc.serial private(%own : !fir.ref<!box>) {
    fir.call @use(%a, %chosen) : (!box, !fir.ref<!box>) -> ()
    acc.yield
  }
  return
}
