// The generic form of acc.bounds has main's order, unless the flag asks for version 0.1's.
// RUN: fir-opt-py %s --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,MAIN
// RUN: fir-opt-py %s --source-extent-last 2>&1 | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: fir-opt-py %s --source-extent-last --mlir-print-op-generic | fir-opt-py | FileCheck %s --check-prefixes=CHECK,OLD

// CHECK-NOT: warning
func.func @f(%n: index, %a: index, %b: index, %c: index) {
  // MAIN: extent(%arg0 : index) sourceExtent(%arg1 : index) stride(%arg2 : index) startIdx(%arg3 : index)
  // OLD: extent(%arg0 : index) sourceExtent(%arg3 : index) stride(%arg1 : index) startIdx(%arg2 : index)
  %0 = "acc.bounds"(%n, %a, %b, %c) <{operandSegmentSizes = array<i32: 0, 0, 1, 1, 1, 1>}> : (index, index, index, index) -> !acc.data_bounds_ty
  // MAIN-NEXT: extent(%arg0 : index) sourceExtent(%arg1 : index) stride(%arg2 : index){{$}}
  // OLD-NEXT: extent(%arg0 : index) stride(%arg1 : index) startIdx(%arg2 : index){{$}}
  // expected-warning@+1 {{if flang-passes 0.1 printed this file, use --source-extent-last}}
  %1 = "acc.bounds"(%n, %a, %b) <{operandSegmentSizes = array<i32: 0, 0, 1, 1, 1, 0>}> : (index, index, index) -> !acc.data_bounds_ty
  // LLVM 22's five groups and the custom form mean the same either way.
  // CHECK-NEXT: extent(%arg0 : index) stride(%arg1 : index){{$}}
  %2 = "acc.bounds"(%n, %a) <{operandSegmentSizes = array<i32: 0, 0, 1, 1, 0>}> : (index, index) -> !acc.data_bounds_ty
  // CHECK-NEXT: extent(%arg0 : index) sourceExtent(%arg2 : index) startIdx(%arg1 : index){{$}}
  %3 = acc.bounds extent(%n : index) startIdx(%a : index) sourceExtent(%b : index)
  return
}
