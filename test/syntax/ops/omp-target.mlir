// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  omp.private {type = private} @own : i32
  omp.declare_reduction @sum : i32 init {
  ^bb0(%arg0: i32):
    omp.yield(%arg0 : i32)
  } combiner {
  ^bb0(%arg0: i32, %arg1: i32):
    omp.yield(%arg1 : i32)
  }
  func.func @maps(%arg0: !llvm.ptr, %arg1: index, %arg2: i64) {
    %0 = omp.map.bounds extent(%arg1 : index)
    %1 = omp.map.bounds lower_bound(%arg1 : index) upper_bound(%arg1 : index) extent(%arg2 : i64) stride(%arg1 : index) start_idx(%arg1 : index) {stride_in_bytes = true}
    %2 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(none) capture(This) -> !llvm.ptr
    %3 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(always, implicit, ompx_hold, close, present, tofrom) capture(ByCopy) -> !llvm.ptr
    %4 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(from, delete, return_param, storage, private, literal) capture(VLAType) -> !llvm.ptr
    %5 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(to, attach, attach_always, attach_none, attach_auto, ref_ptr, ref_ptee, ref_ptr_ptee, is_device_ptr) capture(ByRef) -> !llvm.ptr
    %6 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%arg0 : !llvm.ptr) members(%2, %3 : [0], [2, 1] : !llvm.ptr, !llvm.ptr) bounds(%0, %1) -> !llvm.ptr {name = "a%b", partial_map = true}
    return
  }
  func.func @data(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i32, %arg4: i64, %arg5: i1) {
    %0 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
    %1 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
    omp.target_data map_entries(%0 : !llvm.ptr) {
      omp.terminator
    }
    omp.target_data device(%arg3 : i32) if(%arg5) use_device_addr(%0 -> %arg6 : !llvm.ptr) use_device_ptr(%1 -> %arg7, %0 -> %arg8 : !llvm.ptr, !llvm.ptr) {
      llvm.store %arg6, %arg8 : !llvm.ptr, !llvm.ptr
      omp.terminator
    }
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    omp.target_enter_data depend(taskdependout -> %arg0 : !llvm.ptr) device(%arg3 : i32) if(%arg5) map_entries(%0 : !llvm.ptr) nowait
    omp.target_exit_data map_entries(%1 : !llvm.ptr)
    omp.target_exit_data depend(taskdependinout -> %arg0 : !llvm.ptr) device(%arg4 : i64) if(%arg5) map_entries(%1 : !llvm.ptr) nowait
    omp.target_update map_entries(%0 : !llvm.ptr)
    omp.target_update depend(taskdependin -> %arg0 : !llvm.ptr) device(%arg3 : i32) if(%arg5) map_entries(%1 : !llvm.ptr) nowait
    return
  }
  func.func @kernels(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i32, %arg4: i64, %arg5: i1) {
    %0 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target {
      omp.terminator
    }
    omp.target ompx_bare {
      omp.teams {
        omp.terminator
      }
      omp.terminator
    }
    omp.target allocate(%arg4 : i64 -> %arg0 : !llvm.ptr) depend(taskdependin -> %arg0 : !llvm.ptr) device(%arg3 : i32) if(%arg5) is_device_ptr(%arg2 : !llvm.ptr) nowait thread_limit(%arg3 : i32) {
      omp.terminator
    }
    omp.target in_reduction(@sum %arg1 -> %arg6 : !llvm.ptr) {
      omp.terminator
    }
    omp.target has_device_addr(%0 -> %arg6 : !llvm.ptr) host_eval(%arg3 -> %arg7 : i32) in_reduction(byref @sum %arg1 -> %arg8 : !llvm.ptr) map_entries(%0 -> %arg9 : !llvm.ptr) private(@own %arg0 -> %arg10 [map_idx=0], @own %arg2 -> %arg11 : !llvm.ptr, !llvm.ptr) private_barrier {
      omp.teams thread_limit(%arg7 : i32) {
        omp.terminator
      }
      omp.terminator
    }
    return
  }
}
