// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  omp.declare_reduction @sum : i32 init {
  ^bb0(%arg0: i32):
    omp.yield(%arg0 : i32)
  } combiner {
  ^bb0(%arg0: i32, %arg1: i32):
    omp.yield(%arg1 : i32)
  }
  func.func @kernel_types() {
    omp.target {
      omp.terminator
    }
    omp.target kernel_type(generic) {
      omp.terminator
    }
    omp.target kernel_type(spmd) nowait {
      omp.terminator
    }
    omp.target kernel_type(spmd_no_loop) {
      omp.terminator
    }
    omp.target kernel_type(bare) {
      omp.teams {
        omp.terminator
      }
      omp.terminator
    }
    return
  }
  func.func @sizes(%arg0: i32, %arg1: i64, %arg2: i1) {
    omp.target device(%arg0 : i32) dyn_groupprivate(%arg0 : i32) if(%arg2) thread_limit(%arg0, %arg1 : i32, i64) {
      omp.terminator
    }
    omp.target dyn_groupprivate(cgroup, %arg1 : i64) {
      omp.terminator
    }
    omp.target dyn_groupprivate(fallback(abort), %arg0 : i32) {
      omp.terminator
    }
    omp.target dyn_groupprivate(cgroup, fallback(default_mem), %arg0 : i32) {
      omp.terminator
    }
    omp.teams dyn_groupprivate(fallback(null), %arg0 : i32) if(%arg2) thread_limit(%arg0, %arg0, %arg1 : i32, i32, i64) {
      omp.terminator
    }
    return
  }
  func.func @reductions(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i1) {
    %0 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    %1 = omp.map.info var_ptr(%arg1 : !llvm.ptr, i64) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%arg1 : !llvm.ptr, f32) -> !llvm.ptr
    omp.target if(%arg2) in_reduction(@sum %arg0, byref @sum %arg1 : !llvm.ptr, !llvm.ptr) nowait map_entries(%0 -> %arg3, %1 -> %arg4 : !llvm.ptr, !llvm.ptr) {
      llvm.store %arg3, %arg4 : !llvm.ptr, !llvm.ptr
      omp.terminator
    }
    omp.target if(%arg2) nowait in_reduction(@sum %arg0 -> %arg3 : !llvm.ptr) map_entries(%0 -> %arg4 : !llvm.ptr) {
      llvm.store %arg3, %arg4 : !llvm.ptr, !llvm.ptr
      omp.terminator
    }
    return
  }
  func.func @dependences(%arg0: !llvm.ptr, %arg1: index, %arg2: i32) {
    %0 = omp.iterator(%arg3: index) = (%arg1 to %arg1 step %arg1) {
      omp.yield(%arg0 : !llvm.ptr)
    } -> !omp.iterated<!llvm.ptr>
    %1 = omp.iterator(%arg3: index, %arg4: i32) = (%arg1 to %arg1 step %arg1, %arg2 to %arg2 step %arg2) {
      %2 = llvm.getelementptr %arg0[%arg4] : (!llvm.ptr, i32) -> !llvm.ptr, f32
      omp.yield(%2 : !llvm.ptr)
    } inclusive -> !omp.iterated<!llvm.ptr> {note}
    omp.target depend(taskdependin -> %arg0 : !llvm.ptr, taskdependout -> %0 : !omp.iterated<!llvm.ptr>) {
      omp.terminator
    }
    omp.task depend(taskdependin -> %0 : !omp.iterated<!llvm.ptr>, taskdependinout -> %1 : !omp.iterated<!llvm.ptr>) {
      omp.terminator
    }
    omp.taskwait depend(taskdependin -> %0 : !omp.iterated<!llvm.ptr>)
    omp.target_enter_data depend(taskdependin -> %0 : !omp.iterated<!llvm.ptr>)
    omp.target_exit_data depend(taskdependin -> %0 : !omp.iterated<!llvm.ptr>)
    omp.target_update depend(taskdependin -> %0 : !omp.iterated<!llvm.ptr>)
    return
  }
  func.func @iterated_maps(%arg0: !llvm.ptr, %arg1: index) {
    %0 = omp.iterator(%arg2: index) = (%arg1 to %arg1 step %arg1) {
      %2 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
      omp.yield(%2 : !llvm.ptr)
    } -> !omp.iterated<!llvm.ptr>
    %1 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i64) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target nowait map_iterated(%0 : !omp.iterated<!llvm.ptr>) {
      omp.terminator
    }
    omp.target_data map_entries(%1 : !llvm.ptr) map_iterated(%0 : !omp.iterated<!llvm.ptr>) {
      omp.terminator
    }
    omp.target_update map_iterated(%0 : !omp.iterated<!llvm.ptr>) nowait
    return
  }
}
