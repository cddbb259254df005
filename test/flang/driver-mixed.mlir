// Passes of fir-opt run among ours, and locations survive the trip.
// RUN: fir-opt-py %s %plugin --cse --mark --cfg-conversion --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s
// CHECK:     attributes {marked
// CHECK:     arith.addi {{.*}} loc("{{.*}}driver-mixed.mlir":{{[0-9]+}}:8)
// CHECK-NOT: arith.addi
// CHECK:     cf.cond_br

// RUN: fir-opt-py %s -canonicalize='max-iterations=1 top-down=false' --cse > %t
// RUN: fir-opt %s -canonicalize='max-iterations=1 top-down=false' --cse | diff - %t
// RUN: fir-opt-py %s -p 'builtin.module(func.func(cse, cuf-alloc-delay, cfg-conversion), symbol-dce)' > %t
// RUN: fir-opt %s -p 'builtin.module(func.func(cse, cfg-conversion), symbol-dce)' | diff - %t

// RUN: fir-opt-py %s --cse --mlir-print-ir-after-all --mlir-print-ir-before=cse -o /dev/null 2> %t
// RUN: fir-opt %s --cse --mlir-print-ir-after-all --mlir-print-ir-before=cse -o /dev/null 2>&1 | diff - %t

// RUN: fir-opt-py %s --cse --diff | grep '^[-+] ' | FileCheck %s --check-prefix=DIFF
// DIFF:      - %1 = arith.addi
// DIFF-NEXT: - %2 = arith.muli %0, %1
// DIFF-NEXT: + %2 = arith.muli %0, %0
// DIFF-NOT:  %

// RUN: fir-opt-py %s --cse --sccp --mlir-timing 2>&1 | FileCheck %s --check-prefix=TIMING
// TIMING: %)  fir-opt (cse, sccp)

// RUN: not fir-opt-py %s --canonicalise 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: did you mean '--canonicalize'?
// RUN: not fir-opt-py %s --cse=what=1 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: fir-opt-py: error: {{.*}}no such option what

func.func @f(%a: i32, %c: i1, %p: !fir.ref<i32>) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %a : i32
  %2 = arith.muli %0, %1 : i32
  fir.if %c {
    fir.store %2 to %p : !fir.ref<i32>
  }
  return
}
