// RUN: fir-opt-py %s --acc-if-clause-lowering --split-input-file --verify-diagnostics \
// RUN:   --remarks-filter=acc-if-clause-lowering | FileCheck %s

!int = !fir.ref<i32>
acc.private.recipe @own : !int init {
^bb0(%original: !int):
  acc.yield %original : !int
}

// CHECK-LABEL: func.func @data(
// CHECK-NEXT: %[[OWN:.*]] = acc.private
// CHECK-NEXT: scf.if %arg2 {
// CHECK-NEXT:   %[[X:.*]] = acc.copyin varPtr(%arg0
// CHECK-NEXT:   %[[Y:.*]] = acc.create varPtr(%arg1
// CHECK-NEXT:   acc.parallel dataOperands(%[[X]], %[[Y]] : {{.*}}) private(%[[OWN]] : !fir.ref<i32>) {
// CHECK:        acc.delete accPtr(%[[Y]]
// CHECK-NEXT:   acc.copyout accPtr(%[[X]]
// CHECK-NEXT: } else {
// CHECK-NEXT:   %[[OLD:.*]] = fir.load %arg0
// CHECK-NEXT:   fir.store %[[OLD]] to %arg1
// CHECK-NEXT:   fir.store %arg3 to %arg0
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @data(%x: !int, %y: !int, %go: i1, %v: i32) {
  %in = acc.copyin varPtr(%x : !int) -> !int {dataClause = #acc<data_clause acc_copy>}
  %out = acc.create varPtr(%y : !int) -> !int
  %unused = acc.private varPtr(%y : !int) recipe(@own) -> !int
  // expected-remark @below {{construct given a copy for the host}}
  acc.parallel dataOperands(%in, %out : !int, !int) private(%unused : !int) if(%go) {
    acc.atomic.capture {
      acc.atomic.read %out = %in : !int, !int, i32
      acc.atomic.write %in = %v : !int, i32
    }
    acc.yield
  }
  acc.copyout accPtr(%in : !int) to varPtr(%x : !int) {dataClause = #acc<data_clause acc_copy>}
  acc.delete accPtr(%out : !int) {dataClause = #acc<data_clause acc_create>}
  return
}

// CHECK-LABEL: func.func @private_of_mapped(
// CHECK-NEXT: scf.if
// CHECK-NEXT:   %[[X:.*]] = acc.copyin
// CHECK-NEXT:   %[[OWN:.*]] = acc.private varPtr(%[[X]]
// CHECK-NEXT:   acc.serial
// CHECK-NEXT:     fir.store %arg2 to %[[OWN]]
// CHECK:      } else {
// CHECK-NEXT:   fir.store %arg2 to %arg0
func.func @private_of_mapped(%x: !int, %go: i1, %v: i32) {
  %in = acc.copyin varPtr(%x : !int) -> !int
  // expected-warning @below {{has no copy of an unnamed variable; run 'acc-recipe-materialization' first}}
  %own = acc.private varPtr(%in : !int) recipe(@own) -> !int
  // expected-remark @below {{copy for the host}}
  acc.serial dataOperands(%in : !int) private(%own : !int) if(%go) {
    fir.store %v to %own : !int
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @shared_entry_and_branches(
// CHECK-NEXT: %[[X:.*]] = acc.create
// CHECK-NEXT: acc.data dataOperands(%[[X]]
// CHECK-NEXT:   scf.if
// CHECK-NEXT:     acc.kernels dataOperands(%[[X]]
// CHECK:        } else {
// CHECK-NEXT:     scf.execute_region {
// CHECK:            fir.store %arg2 to %arg0
// CHECK:      acc.delete accPtr(%[[X]]
func.func @shared_entry_and_branches(%x: !int, %go: i1, %v: i32) {
  %out = acc.create varPtr(%x : !int) -> !int
  acc.data dataOperands(%out : !int) {
    // expected-remark @below {{copy for the host}}
    acc.kernels dataOperands(%out : !int) if(%go) {
      cf.br ^next
    ^next:
      fir.store %v to %out : !int
      acc.terminator
    }
    acc.terminator
  }
  acc.delete accPtr(%out : !int) {dataClause = #acc<data_clause acc_create>}
  return
}

// CHECK-LABEL: func.func @shared_private(
// CHECK-NEXT: %[[OUTER:.*]] = acc.private
// CHECK-NEXT: scf.if
// CHECK-NEXT:   %[[OWN:.*]] = acc.private
// CHECK-NEXT:   acc.serial private(%[[OWN]]
// CHECK:      acc.parallel private(%[[OUTER]]
func.func @shared_private(%x: !int, %go: i1, %v: i32) {
  // expected-warning @below {{has no copy of an unnamed variable; run 'acc-recipe-materialization' first}}
  %own = acc.private varPtr(%x : !int) recipe(@own) -> !int
  // expected-remark @below {{copy for the host}}
  acc.serial private(%own : !int) if(%go) {
    fir.store %v to %own : !int
    acc.yield
  }
  acc.parallel private(%own : !int) {
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @self(
// CHECK-NEXT: acc.serial self(%arg0)
func.func @self(%here: i1) {
  // expected-remark @below {{'self' clause left: it needs the option 'self-clause'}}
  acc.serial self(%here) {
    acc.yield
  }
  return
}

// -----

func.func @late_operand(%x: !fir.ref<i32>, %go: i1) {
  %out = acc.create varPtr(%x : !fir.ref<i32>) -> !fir.ref<i32>
  acc.serial dataOperands(%out : !fir.ref<i32>) if(%go) {
    acc.yield
  }
  %queue = fir.load %x : !fir.ref<i32>
  // expected-error @below {{uses a value made after its construct}}
  acc.delete accPtr(%out : !fir.ref<i32>) async(%queue : i32) {dataClause = #acc<data_clause acc_create>}
  return
}
