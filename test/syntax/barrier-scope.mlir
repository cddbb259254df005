// RUN: fir-opt-py %s | fir-opt-py --mlir-print-op-generic | fir-opt-py | FileCheck %s
// RUN: not fir-opt-py %s --syntax=22 2>&1 | FileCheck %s --check-prefix=REFUSED

// REFUSED: barrier-scope.mlir:[[# @LINE + 4]]:3: error: 'gpu.barrier' op has a scope, which cannot be written

func.func @barriers() {
  // CHECK: gpu.barrier scope <subgroup>{{$}}
  gpu.barrier scope <subgroup>
  // CHECK-NEXT: gpu.barrier scope <subgroup> {other}
  gpu.barrier scope<subgroup> {other}
  // CHECK-NEXT: gpu.barrier {other}
  gpu.barrier {other}
  return
}
