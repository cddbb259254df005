// RUN: fir-opt-py --split-input-file --verify-diagnostics --acc-routine-lowering=device-type=nvidia %s | FileCheck %s

// The device's own level wins, and the names of the copies avoid those that are taken.
// CHECK-LABEL: func.func @twice(
// CHECK:       acc.routine @r func(@twice_1)
// CHECK-NEXT:  func.func @twice_1(%[[X:.*]]: i32) -> i32 attributes {acc.specialized_routine = #acc.specialized_routine<@r, <vector>, "twice">}
// CHECK-NEXT:    %[[WIDTH:.*]] = acc.par_width {{.*}}thread_x
// CHECK-NEXT:    %[[RESULT:.*]] = acc.compute_region launch(%{{.*}} = %[[WIDTH]]) ins(%[[IN:.*]] = %[[X]])
// CHECK-NEXT:      %[[SUM:.*]] = arith.addi %[[IN]], %[[IN]]
// CHECK-NEXT:      acc.yield %[[SUM]]
// CHECK:         return %[[RESULT]]
acc.routine @r func(@twice) gang([#acc.device_type<radeon>]) vector([#acc.device_type<nvidia>])
func.func private @twice_0()
func.func @twice(%x: i32) -> i32 attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}

// -----

// A `stop` is one more way out.
// CHECK-LABEL: func.func @checked_0(
// CHECK:         scf.execute_region -> i32
// CHECK:           %[[NOTHING:.*]] = fir.undefined i32
// CHECK-NEXT:      scf.yield %[[NOTHING]]
// CHECK-LABEL: func.func @endless_1(
// CHECK:         scf.execute_region
acc.routine @r func(@checked) seq
acc.routine @s func(@endless) seq
func.func @checked(%bad: i1, %x: i32) -> i32 {
  cf.cond_br %bad, ^stop, ^done
^stop:
  fir.unreachable
^done:
  return %x : i32
}
func.func @endless() {
  cf.br ^again
^again:
  cf.br ^again
}

// -----

// CHECK-LABEL: acc.routine @bound func(@wrapper)
// CHECK-NOT:   acc.compute_region
acc.routine @bound func(@wrapper) bind("other" [#acc.device_type<star>]) seq
acc.routine @elsewhere func(@declared) seq
acc.routine @done func(@copy) seq
func.func @wrapper() {
  return
}
func.func private @declared()
func.func @copy() attributes {acc.specialized_routine = #acc.specialized_routine<@done, <seq>, "f">} {
  return
}

// -----

// expected-error @below {{acc routine function not found in symbol table}}
acc.routine @r func(@missing) seq
