// OpenMP's own attributes as clauses, its enums in brackets, and what came after both.
// RUN: %python %root/test/syntax/roundtrip.py %s

module attributes {omp.integer_wrap_around = #omp.integer_wrap_around<integer_wrap_around = true>, omp.requires = #omp.clause_requires<reverse_offload|unified_address>} {
  omp.private {type = private} "private" @p : i32
  omp.declare_reduction @sum byref_element_type(f32) : f32 init {
  ^bb0(%arg0: f32):
    omp.yield(%arg0 : f32)
  } combiner {
  ^bb0(%arg0: f32, %arg1: f32):
    omp.yield(%arg0 : f32)
  }
  func.func @f(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i32, %arg3: i1) attributes {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = to, implicit = true>} {
    %0 = omp.map.bounds extent(%arg2 : i32) stride(%arg2 : i32) stride_in_bytes(true)
    %1 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(to) capture(ByRef) bounds(%0) name("a") partial_map(true) -> !llvm.ptr {note}
    %2 = omp.target_allocmem %arg2 : i32, f32 uniq_name("u") bindc_name("b")
    omp.parallel allocate(%arg2 : i32 -> %arg0 : !llvm.ptr) allocate_alignments([64]) allocate_private_indices([0]) private(@p %arg0 -> %arg4 : !llvm.ptr) {
      omp.terminator
    }
    omp.simd linear(%arg0 : !llvm.ptr = %arg2 : i32) linear_var_types([i32]) {
      omp.loop_nest (%arg4) : i32 = (%arg2) to (%arg2) step (%arg2) {
        omp.yield
      }
    }
    omp.atomic.update %arg0 : !llvm.ptr {
    ^bb0(%arg4: i32):
      omp.yield(%arg2 : i32)
    } atomic_control <remote_memory = true>
    omp.atomic.capture {
      omp.atomic.compare %arg0 : !llvm.ptr {
      ^bb0(%arg4: i32):
        omp.yield(%arg2 : i32)
      } weak fail_memory_order(acquire)
      omp.atomic.read %arg1 = %arg0 : !llvm.ptr, !llvm.ptr, i32
    } fail_only
    omp.task threadset(omp_pool) {
      omp.terminator
    }
    omp.dispatch nocontext(%arg3) novariants(%arg3) nowait {
      omp.terminator
    }
    %canonloop_s6 = omp.new_cli
    omp.canonical_loop(%canonloop_s6) %iv_s6 : i32 in range(%arg2) {
      omp.terminator
    }
    omp.unroll_full(%canonloop_s6)
    return
  }
}
