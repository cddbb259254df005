// As in fir-opt, the terminator that HLFIR's hand-written syntax implies has no location.
// RUN: fir-opt-py %s --mlir-print-op-generic --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

func.func @f(%n: index) {
  // CHECK: "fir.end"() : () -> () loc(unknown)
  hlfir.forall lb { hlfir.yield %n : index } ub { hlfir.yield %n : index } (%i: index) {
  }
  return
}
