// The ops and clauses that omp has gained, with their attributes in the dictionary.
// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  omp.private {type = private} @p : i32
  llvm.mlir.global internal @g() {addr_space = 0 : i32} : i32
  func.func @clauses(%arg0: !llvm.ptr, %arg1: i32, %arg2: i64, %arg3: index) {
    omp.parallel allocate(%arg2 : i64 -> %arg0 : !llvm.ptr) num_threads(%arg1, %arg2 : i32, i64) private(@p %arg0 -> %arg4 : !llvm.ptr) {
      omp.terminator
    } {allocate_private_indices = array<i64: 0>}
    omp.teams num_teams( to %arg1, %arg1 : i32, i32) {
      omp.terminator
    }
    %0 = omp.affinity_entry %arg0, %arg2 : (!llvm.ptr, i64) -> !omp.affinity_entry_ty<!llvm.ptr, i64>
    %1 = omp.iterator(%arg4: index) = (%arg3 to %arg3 step %arg3) {
      omp.yield(%0 : !omp.affinity_entry_ty<!llvm.ptr, i64>)
    } -> !omp.iterated<!omp.affinity_entry_ty<!llvm.ptr, i64>>
    omp.task affinity(%1 : !omp.iterated<!omp.affinity_entry_ty<!llvm.ptr, i64>>, %0 : !omp.affinity_entry_ty<!llvm.ptr, i64>) {
      omp.terminator
    }
    omp.wsloop linear(%arg0 : !llvm.ptr = %arg2 : i64, val(%arg0 : !llvm.ptr = %arg1 : i32)) {
      omp.loop_nest (%arg4) : i32 = (%arg1) to (%arg1) step (%arg1) {
        omp.yield
      }
    } {linear_var_types = [i32, i32]}
    %2 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(attach_never, ref_ptr, ref_ptee) capture(ByRef) -> !llvm.ptr {name = "a"}
    return
  }
  func.func @directives(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i32, %arg3: i64) {
    omp.declare_simd aligned(%arg0 : !llvm.ptr -> 64 : i64) inbranch linear(ref(%arg0 : !llvm.ptr = %arg2 : i32)) simdlen(8) uniform(%arg0 : !llvm.ptr, %arg1 : !llvm.ptr)
    omp.taskloop.context grainsize(strict, %arg3: i64) untied {
      omp.taskloop.wrapper {
        omp.loop_nest (%arg4) : i32 = (%arg2) to (%arg2) step (%arg2) {
          omp.cancel cancellation_construct_type(taskgroup)
          omp.yield
        }
      }
      omp.terminator
    } {omp.combined}
    omp.scope nowait private(@p %arg0 -> %arg4 : !llvm.ptr) {
      omp.terminator
    }
    omp.error severity(warning) message("x")
    omp.error severity(fatal) message_expr(%arg0 : !llvm.ptr)
    omp.atomic.compare %arg0 : !llvm.ptr {
    ^bb0(%arg4: i32):
      %0 = llvm.icmp "eq" %arg4, %arg2 : i32
      %1 = llvm.select %0, %arg2, %arg4 : i1, i32
      omp.yield(%1 : i32)
    } {weak}
    omp.flush(%arg2 : i32)
    omp.interop.init %arg0 : !llvm.ptr interop_types([#omp<interop_type(target)>]) prefer_type([1, 6]) device(%arg2 : i32) nowait
    omp.interop.use %arg0 : !llvm.ptr depend(taskdependin -> %arg0 : !llvm.ptr)
    omp.interop.destroy %arg0 : !llvm.ptr
    return
  }
  func.func @memory(%arg0: !llvm.ptr, %arg1: i32, %arg2: i64) {
    omp.allocate_dir(%arg0 : !llvm.ptr) align(8) allocator(%arg1 : i32)
    omp.allocate_free(%arg0 : !llvm.ptr) allocator(%arg1 : i32)
    %0 = omp.alloc_shared_mem %arg2 x i32 : (i64) align(8) -> !llvm.ptr
    omp.free_shared_mem [%arg2 x i32 : (i64)] %0 : !llvm.ptr
    %1 = omp.groupprivate @g device_type (host) : !llvm.ptr
    return
  }
  func.func @transformations(%arg0: i32) {
    %canonloop_s0 = omp.new_cli
    %canonloop_s1 = omp.new_cli
    %canonloop_fuse = omp.new_cli
    omp.canonical_loop(%canonloop_s0) %iv_s0 : i32 in range(%arg0) {
      omp.terminator
    }
    omp.canonical_loop(%canonloop_s1) %iv_s1 : i32 in range(%arg0) {
      omp.terminator
    }
    omp.fuse (%canonloop_fuse) <- (%canonloop_s0, %canonloop_s1) looprange(first = 1, count = 2)
    omp.unroll_partial(%canonloop_fuse) {unroll_factor = 4 : i64}
    return
  }
}
