// RUN: fir-opt-py %s --acc-specialize-for-device --verify-diagnostics \
// RUN:   --remarks-filter=acc-specialize-for-device | FileCheck %s

!int = !fir.ref<i32>

// CHECK-LABEL: func.func @routine(
// CHECK-NEXT: %[[CACHED:.*]] = acc.cache varPtr(%arg0
// CHECK-NEXT: acc.atomic.write %[[CACHED]] = %arg1
// CHECK-NEXT: return
acc.routine @info func(@routine) seq
func.func @routine(%x: !int, %v: i32) attributes {acc.specialized_routine = #acc.specialized_routine<@info, <seq>, "f">} {
  %mapped = acc.create varPtr(%x : !int) -> !int
  // expected-remark @below {{'acc.declare' removed}}
  acc.declare dataOperands(%mapped : !int) {
    // expected-remark @below {{'acc.serial' removed}}
    acc.serial {
      %cached = acc.cache varPtr(%mapped : !int) -> !int
      acc.atomic.write %cached = %v : !int, i32
      acc.yield
    }
    acc.terminator
  }
  acc.delete accPtr(%mapped : !int) {dataClause = #acc<data_clause acc_create>}
  return
}

// The constructs themselves stay, with their clauses.
// CHECK-LABEL: func.func @host(
// CHECK-NEXT: %[[X:.*]] = acc.copyin
// CHECK-NEXT: acc.parallel dataOperands(%[[X]]
// CHECK-NEXT:   fir.store %arg1 to %[[X]]
// CHECK-NEXT:   acc.yield
// CHECK:      acc.serial {
// CHECK-NEXT:   acc.yield
// CHECK:      acc.wait
func.func @host(%x: !int, %v: i32) {
  %outer = acc.copyin varPtr(%x : !int) -> !int
  acc.parallel dataOperands(%outer : !int) {
    %inner = acc.present varPtr(%outer : !int) -> !int
    // expected-remark @below {{'acc.data' removed}}
    acc.data dataOperands(%inner : !int) {
      fir.store %v to %inner : !int
      acc.terminator
    }
    acc.yield
  }
  acc.serial {
    // expected-remark @below {{'acc.wait' removed}}
    acc.wait
    acc.yield
  }
  acc.wait
  return
}
