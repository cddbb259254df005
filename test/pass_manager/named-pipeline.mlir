// DEFINE: %{dump} = fir-opt-py %s %plugin --dump-pass-pipeline

// RUN: %{dump} --tidy 2>&1 | FileCheck %s
// RUN: %{dump} -p 'builtin.module(tidy)' 2>&1 | FileCheck %s
// CHECK:      builtin.module(
// CHECK-NEXT:   func.func(
// CHECK-NEXT:     mark
// CHECK-NEXT:   ),
// CHECK-NEXT:   erase-allocas
// CHECK:      func.func @f() attributes {marked
// CHECK-NEXT:   return

// RUN: %{dump} --tidy=mark=false 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: %{dump} -p 'builtin.module(tidy{mark=false})' 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION:      builtin.module(
// OPTION-NEXT:   erase-allocas
// OPTION:      func.func @f() {

// RUN: not %{dump} -p 'builtin.module(func.func(tidy))' 2>&1 | FileCheck %s --check-prefix=ANCHOR
// ANCHOR: error: pipeline 'tidy' runs on 'builtin.module', not on 'func.func'; write 'builtin.module(tidy)'

// Under `any` it takes the modules only, as a pass of that anchor does.
// RUN: %{dump} -p 'builtin.module(any(tidy{mark=false}))' 2>&1 | FileCheck %s --check-prefix=ANY
// RUN: %{dump} -p 'builtin.module(any(tidy))' 2>&1 | FileCheck %s --check-prefix=ANY
// ANY: func.func @f() {
// ANY-NEXT: fir.alloca

// Its name stands for its passes in the flags for dumps.
// RUN: fir-opt-py %s %plugin --tidy --mlir-print-ir-after=tidy 2>&1 | FileCheck %s --check-prefix=AFTER
// AFTER: IR Dump After Mark (mark)
// AFTER: IR Dump After EraseAllocas (erase-allocas)

func.func @f() {
  %0 = fir.alloca i32
  return
}
