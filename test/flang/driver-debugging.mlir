// The debugging flags that fir-opt has too give what it gives.

// DEFINE: %{flags} =
// DEFINE: %{pretty} = %s --mlir-print-debuginfo --mlir-pretty-debuginfo --verify-roundtrip %{flags}
// DEFINE: %{same} = fir-opt-py %{pretty} > %t && fir-opt %{pretty} | diff - %t
// RUN: %{same}
// REDEFINE: %{flags} = --mlir-print-local-scope
// RUN: %{same}

// DEFINE: %{dumps} = %s -o /dev/null --mlir-print-ir-before-all --mlir-print-ir-after-all -p 'builtin.module(func.func(cse), cse, func.func(cse))'
// RUN: rm -rf %t.ours %t.theirs
// RUN: fir-opt-py %{dumps} --mlir-print-ir-tree-dir=%t.ours && fir-opt %{dumps} --mlir-print-ir-tree-dir=%t.theirs
// RUN: diff -r %t.ours %t.theirs

// The pass that fails is named, though it says nothing, and each program runs the other's reproducer.
// DEFINE: %{failing} = %s --stack-arrays --canonicalize='test-convergence max-iterations=1' --cse --mlir-pass-pipeline-crash-reproducer=%t.mlir
// RUN: not fir-opt-py %{failing} 2>&1 | FileCheck %s --check-prefix=NAMED
// RUN: not fir-opt %t.mlir --run-reproducer --mlir-print-ir-after-failure 2>&1 | FileCheck %s --check-prefix=THEIRS
// RUN: rm %t.mlir && not fir-opt %{failing}
// RUN: not fir-opt-py %t.mlir --run-reproducer 2>&1 | FileCheck %s --check-prefix=NAMED
// NAMED:  error: '{{.*}}' failed while it ran canonicalize{{$}}
// THEIRS: Canonicalizer Failed

// RUN: fir-opt-py %s --test-side-effects --mlir-print-op-on-diagnostic 2>&1 | FileCheck %s --check-prefix=OP
// OP: note: see current operation: {{.*}}fir.store

func.func @"f/loc(x)"(%p: !fir.ref<i32>, %a: i32) attributes {at = loc("x.f90":1:1)} {
  fir.store %a to %p : !fir.ref<i32> loc(callsite("a"("x.f90":1:2) at fused<"m>">["y.f90":3:4, "z z.f90":5:6 to 7:8]))
  %c = arith.constant 1 : index loc(callsite("x.f90":1:2 at "\22y":3:4))
  fir.do_loop %i = %c to %c step %c {
    fir.store %a to %p : !fir.ref<i32> loc(callsite("n" at "y":3:4))
  } loc(unknown)
  %unused = arith.addi %a, %a : i32
  return loc("name")
}
