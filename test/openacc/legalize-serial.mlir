// RUN: fir-opt-py %s --acc-legalize-serial --remarks-filter=acc-legalize-serial \
// RUN:   --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @clauses(
// CHECK-SAME:    {{.*}}, %[[GO:[^:]*]]: i1, %[[QUEUE:[^:]*]]: i32)
// CHECK-NEXT:  %[[ONE:.*]] = arith.constant 1 : i32
// CHECK-NEXT:  %[[X:.*]] = acc.copyin
// CHECK-NEXT:  acc.parallel combined(loop) dataOperands(%[[X]] : !fir.ref<i32>) async(%[[QUEUE]] : i32)
// CHECK-SAME:    num_gangs({%[[ONE]] : i32}) num_workers(%[[ONE]] : i32) vector_length(%[[ONE]] : i32)
// CHECK-SAME:    if(%[[GO]]) {
// CHECK-NEXT:    fir.store %[[QUEUE]] to %[[X]]
// CHECK:       } attributes {defaultAttr = #acc<defaultvalue none>}
func.func @clauses(%x: !fir.ref<i32>, %go: i1, %queue: i32) {
  %mapped = acc.copyin varPtr(%x : !fir.ref<i32>) -> !fir.ref<i32>
  // expected-remark @below {{serial construct made parallel}}
  acc.serial combined(loop) dataOperands(%mapped : !fir.ref<i32>) async(%queue : i32) if(%go) {
    fir.store %queue to %mapped : !fir.ref<i32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}
