// DEFINE: %{run} = fir-opt-py %s %plugin -o /dev/null

// Each function goes through the whole nest before the next.
// RUN: %{run} --mark --hoist-allocas --mlir-print-ir-before=mark --mlir-print-ir-after-all 2>&1 | FileCheck %s
// CHECK:       IR Dump Before Mark (mark) //----- //
// CHECK-NEXT:  func.func private @new(){{$}}
// CHECK-EMPTY:
// CHECK-NEXT:  IR Dump After Mark (mark)
// CHECK-NEXT:  func.func private @new() attributes {marked
// CHECK:       IR Dump After HoistAllocas (hoist-allocas)
// CHECK-NEXT:  @new
// CHECK:       IR Dump Before Mark (mark)
// CHECK-NEXT:  @old

// RUN: %{run} --mark --hoist-allocas --mlir-print-ir-after=hoist-allocas,mark --mlir-print-ir-after-change \
// RUN:   --mlir-print-ir-module-scope 2>&1 | FileCheck %s --check-prefix=CHANGE
// CHANGE:      IR Dump After Mark (mark) ('func.func' operation: @new) //----- //
// CHANGE-NEXT: module {
// CHANGE-NOT:  IR Dump

// RUN: not %{run} --mark --refuse --mark --mlir-print-ir-after-failure 2>&1 | FileCheck %s --check-prefix=FAILURE
// FAILURE-NOT:  IR Dump
// FAILURE:      error: refused
// FAILURE-NEXT: IR Dump After Refuse Failed (refuse)
// FAILURE-NEXT: module {
// FAILURE-NOT:  IR Dump

// IR that is not valid is dumped in generic form.
// RUN: not %{run} --break-loads --mlir-print-ir-before-all --mlir-print-ir-after-all 2>&1 | FileCheck %s --check-prefix=INVALID
// INVALID: IR Dump Before BreakLoads (break-loads)
// INVALID: IR Dump After BreakLoads Failed (break-loads)
// INVALID: %0 = "fir.load"(%1)

// RUN: not %{run} --mlir-print-ir-after=marc 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: unknown pass 'marc'; did you mean 'mark'?

func.func private @new()
func.func @old() attributes {marked} {
  %p = fir.alloca i32
  %0 = fir.load %p : !fir.ref<i32>
  return
}
