// Main's spelling goes to fir-opt as LLVM 22's, and comes back.
// RUN: fir-opt-py %s --cse | FileCheck %s
// CHECK: acc.copyin {{.*}} name("a")

// RUN: not fir-opt-py %s --acc-fir-map-info-prep --cse 2>&1 | FileCheck %s --check-prefix=NEW
// NEW: driver-mixed-main.mlir:{{.*}} error: cannot hand this IR to fir-opt for cse: {{.*}}acc.map_info

func.func @f(%a: !fir.ref<i32>) {
  %0 = acc.copyin varPtr(%a : !fir.ref<i32>) name("a") -> !fir.ref<i32>
  acc.enter_data dataOperands(%0 : !fir.ref<i32>)
  return
}
