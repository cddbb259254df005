// RUN: fir-opt-py --acc-recipe-materialization --remarks-filter=. --verify-diagnostics %s
// RUN: fir-opt-py --acc-recipe-materialization --mlir-pass-statistics %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COUNT
// RUN: fir-opt-py --acc-recipe-materialization --mlir-print-debuginfo --mlir-print-local-scope %s \
// RUN:   | FileCheck %s

// COUNT-DAG: 1 private clauses materialized
// COUNT-DAG: 1 reduction clauses materialized
// COUNT-DAG: 1 reduction variables mapped
// COUNT-DAG: 2 recipes erased

acc.private.recipe @scratch : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
}
acc.reduction.recipe @sum : memref<i32> reduction_operator <add> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloc() : memref<i32>
  acc.yield %copy : memref<i32>
} combiner {
^bb0(%original: memref<i32>, %copy: memref<i32>):
  scf.execute_region {
    memref.copy %copy, %original : memref<i32> to memref<i32>
    scf.yield
  }
  acc.yield %original : memref<i32>
}

// Copies take the location of their clause.
// CHECK: acc.copyin {{.*}} loc([[TOTAL:.*:[0-9]+:8]])
// CHECK: memref.alloc() {{.*}} loc([[TOTAL]])
// CHECK-NOT: loc({{.*}}:14:
// CHECK: memref.copy {{.*}} loc([[TOTAL]])
func.func @remarks(%a: memref<i32>) {
  // expected-remark@+2 {{the private copy of 'work' is made for 'acc.parallel'}}
  // expected-remark@+1 {{nothing in 'acc.parallel' uses the copy of 'work'}}
  %p = acc.private varPtr(%a : memref<i32>) recipe(@scratch) name("work") -> memref<i32>
  // expected-remark@+1 {{the reduction copy of 'total' is made for 'acc.parallel'}}
  %r = acc.reduction varPtr(%a : memref<i32>) recipe(@sum) name("total") -> memref<i32>
  acc.parallel private(%p : memref<i32>) reduction(%r : memref<i32>) {
    %0 = memref.load %r[] : memref<i32>
    acc.yield
  }
  // expected-remark@+1 {{no construct has this clause on 'spare'}}
  %s = acc.private varPtr(%a : memref<i32>) recipe(@scratch) name("spare") -> memref<i32>
  return
}
