// RUN: fir-opt-py %s --acc-if-clause-lowering=self-clause=true | FileCheck %s

// CHECK-LABEL: func.func @conditions(
// CHECK:      %[[AWAY:.*]] = arith.xori %arg0, %true
// CHECK-NEXT: scf.if %[[AWAY]] {
// CHECK-NEXT:   acc.serial {
// CHECK:      %[[AWAY:.*]] = arith.xori %arg0, %true
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %arg1, %[[AWAY]]
// CHECK-NEXT: scf.if %[[BOTH]] {
// CHECK-NEXT:   acc.parallel {
// CHECK:      scf.if %false {
// CHECK-NEXT:   acc.kernels {
// CHECK-NOT:  self
func.func @conditions(%here: i1, %go: i1) {
  acc.serial self(%here) {
    acc.yield
  }
  acc.parallel self(%here) if(%go) {
    acc.yield
  }
  acc.kernels {
    acc.terminator
  } attributes {selfAttr}
  return
}
