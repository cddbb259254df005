// DEFINE: %{run} = not fir-opt-py %s %plugin --complain --split-input-file -o /dev/null
// RUN: %{run} --mlir-print-op-on-diagnostic 2>&1 | FileCheck %s
// RUN: %{run} 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN:     warning:
// PLAIN-NOT: note:

func.func @of_a_pass(%p: !fir.ref<i32>) {
  // CHECK: note: see current operation: fir.call @g() : () -> ()
  fir.call @g() : () -> ()
  // CHECK: :[[# @LINE + 1]]:8: note: see current operation: %0 = "fir.load"(%arg0) : (!fir.ref<i32>) -> i32
  %0 = fir.load %p : !fir.ref<i32>
  return
}

// -----

func.func @of_our_verifier(%a: i32) {
  // CHECK: note: see current operation: %0 = "fir.load"(%arg0) : (i32) -> i32
  %0 = "fir.load"(%a) : (i32) -> i32
  return
}

// -----

func.func @of_mlir(%a: i32) {
  // CHECK: note: see current operation: "func.return"(%arg0) : (i32) -> ()
  return %a : i32
}
