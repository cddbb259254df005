// RUN: fir-opt-py --omp-host-op-filter %s | FileCheck %s
// On LLVM 22, in_reduction declares a block argument.

!ptr = !llvm.ptr

module attributes {omp.is_target_device = true} {
  omp.declare_reduction @add : i32 init {
  ^bb0(%a: i32):
    omp.yield(%a : i32)
  } combiner {
  ^bb0(%a: i32, %b: i32):
    omp.yield(%a : i32)
  }

  // CHECK-LABEL: llvm.func @unused_or_mapped
  // CHECK:       omp.target map_entries(%{{.*}} -> %[[A:.*]] : !llvm.ptr)
  // CHECK-NEXT:  llvm.load %[[A]]
  llvm.func @unused_or_mapped(%x: !ptr, %y: !ptr) {
    %map = omp.map.info var_ptr(%y : !ptr, i32) map_clauses(tofrom) capture(ByRef) -> !ptr
    omp.target in_reduction(@add %x -> %unused, @add %y -> %sum : !ptr, !ptr) map_entries(%map -> %a : !ptr) {
      %0 = llvm.load %sum : !ptr -> i32
      omp.terminator
    }
    llvm.return
  }

  // CHECK-LABEL: llvm.func @not_mapped
  // CHECK-NEXT:  omp.target in_reduction(@add %arg1 -> %[[SUM:.*]] : !llvm.ptr)
  // CHECK-NEXT:  llvm.load %[[SUM]]
  llvm.func @not_mapped(%p: !ptr) {
    %x = llvm.load %p : !ptr -> !ptr
    omp.target in_reduction(@add %x -> %sum : !ptr) {
      %0 = llvm.load %sum : !ptr -> i32
      omp.terminator
    }
    llvm.return
  }
}
