// RUN: not fir-opt-py %s %plugin --crash 2>&1 | FileCheck %s --check-prefix=CRASH
// CRASH:      Traceback (most recent call last):
// CRASH-NEXT:   File "{{.*}}plugin.py", line {{[0-9]+}}, in run
// CRASH-NEXT:     report.count("ratio"
// CRASH-NOT:    File
// CRASH:      ZeroDivisionError
// CRASH-NEXT: error: pass 'crash' raised ZeroDivisionError

// An exception is not a diagnostic that a test can expect or let go.
// RUN: not fir-opt-py %s %plugin --crash --verify-diagnostics=only-expected

// RUN: not fir-opt-py %s %plugin --quit 2>&1 | FileCheck %s --check-prefix=QUIT
// QUIT: error: pass 'quit' raised SystemExit

// RUN: not fir-opt-py %s %plugin --erase-allocas 2>&1 | FileCheck %s --check-prefix=USED
// USED:     File "{{.*}}plugin.py"
// USED-NOT: File
// USED:     error: pass 'erase-allocas' raised EditError: cannot erase 'fir.alloca': 'fir.load' still uses it

// RUN: not fir-opt-py %s %plugin --break-loads 2>&1 | FileCheck %s --check-prefix=INVALID
// INVALID:      plugin-faults.mlir:{{[0-9]+}}:8: error: pass 'break-loads' left invalid IR: {{.*}}dominate{{.*}}'fir.load'
// INVALID-NEXT: %1 = fir.load %0
// RUN: fir-opt-py %s %plugin --break-loads --verify-each=false | FileCheck %s --check-prefix=UNCHECKED
// UNCHECKED: %0 = "fir.load"(%1)

// RUN: fir-opt-py %s %plugin --erase-function --mark | FileCheck %s --check-prefix=GONE
// GONE:      module {
// GONE-NEXT: }

func.func @f() {
  %0 = fir.alloca i32
  %1 = fir.load %0 : !fir.ref<i32>
  return
}
