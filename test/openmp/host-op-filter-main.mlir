// RUN: fir-opt-py --omp-host-op-filter %s | FileCheck %s
// The clauses that only LLVM main has.

!ptr = !llvm.ptr

module attributes {omp.is_target_device = true} {
  omp.declare_reduction @add : i32 init {
  ^bb0(%a: i32):
    omp.yield(%a : i32)
  } combiner {
  ^bb0(%a: i32, %b: i32):
    omp.yield(%a : i32)
  }

  // CHECK-LABEL: llvm.func @f
  // CHECK-NEXT:  omp.map.info
  // CHECK-NEXT:  omp.target kernel_type(generic) thread_limit(%arg1, %arg3 : i32, i64) map_entries(%{{.*}} -> %[[A:.*]] : !llvm.ptr) {
  // CHECK-NEXT:  llvm.load %[[A]]
  // CHECK-NEXT:  omp.terminator
  // CHECK-NEXT:  }{{$}}
  llvm.func @f(%p: !ptr, %n: i32, %i: i64) {
    %wide = llvm.load %p : !ptr -> i64
    %each = omp.iterator(%k: i64) = (%i to %i step %i) {
      omp.yield(%p : !ptr)
    } -> !omp.iterated<!ptr>
    %map = omp.map.info var_ptr(%p : !ptr, i32) map_clauses(tofrom) capture(ByRef) -> !ptr
    omp.target kernel_type(generic) depend(taskdependin -> %each : !omp.iterated<!ptr>) dyn_groupprivate(cgroup, fallback(null), %n : i32) thread_limit(%n, %wide : i32, i64) in_reduction(@add %p : !ptr) map_entries(%map -> %a : !ptr) {
      %0 = llvm.load %a : !ptr -> i32
      omp.terminator
    }
    llvm.return
  }
}
