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
  func.func private @copy(!llvm.ptr, !llvm.ptr)
  func.func @parallel(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i32, %arg4: i64, %arg5: i1) {
    omp.parallel {
      omp.terminator
    }
    omp.parallel allocate(%arg4 : i64 -> %arg0 : !llvm.ptr, %arg3 : i32 -> %arg1 : !llvm.ptr) if(%arg5) num_threads(%arg3 : i32) proc_bind(spread) {
      omp.terminator
    }
    omp.parallel private(@own %arg0 -> %arg6, @own %arg1 -> %arg7 : !llvm.ptr, !llvm.ptr) private_barrier reduction(mod: task, byref @sum %arg1 -> %arg8, @sum %arg2 -> %arg9 : !llvm.ptr, !llvm.ptr) {
      llvm.store %arg6, %arg9 : !llvm.ptr, !llvm.ptr
      omp.terminator
    }
    return
  }
  func.func @teams(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i32, %arg4: i64, %arg5: i1) {
    omp.teams {
      omp.workdistribute {
        omp.terminator
      }
      omp.terminator
    }
    omp.teams num_teams( to %arg3 : i32) {
      omp.terminator
    }
    omp.teams allocate(%arg4 : i64 -> %arg0 : !llvm.ptr) if(%arg5) num_teams(%arg3 : i32 to %arg3 : i32) thread_limit(%arg4 : i64) reduction(@sum %arg1 -> %arg6 : !llvm.ptr) {
      omp.terminator
    }
    return
  }
  func.func @worksharing(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i32, %arg4: i64, %arg5: i1) {
    omp.sections {
      omp.terminator
    }
    omp.sections allocate(%arg4 : i64 -> %arg0 : !llvm.ptr) nowait private(@own %arg0 -> %arg6 : !llvm.ptr) reduction(@sum %arg1 -> %arg7 : !llvm.ptr) {
      omp.section {
      ^bb0(%arg8: !llvm.ptr, %arg9: !llvm.ptr):
        omp.terminator
      }
      omp.terminator
    }
    omp.single {
      omp.terminator
    }
    omp.single allocate(%arg4 : i64 -> %arg0 : !llvm.ptr) nowait private(@own %arg0 -> %arg6 : !llvm.ptr) {
      omp.terminator
    }
    omp.single copyprivate(%arg0 -> @copy : !llvm.ptr, %arg1 -> @copy : !llvm.ptr) {
      omp.terminator
    }
    omp.workshare {
      omp.terminator
    }
    omp.workshare nowait {
      omp.workshare.loop_wrapper {
        omp.loop_nest (%arg6) : i32 = (%arg3) to (%arg3) step (%arg3) {
          omp.yield
        }
      }
      omp.terminator
    }
    omp.master {
      omp.terminator
    }
    omp.masked {
      omp.terminator
    }
    omp.masked filter(%arg3 : i32) {
      omp.terminator
    }
    return
  }
  func.func @tasks(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i32, %arg4: i64, %arg5: i1) {
    omp.task {
      omp.terminator
    }
    omp.task allocate(%arg4 : i64 -> %arg0 : !llvm.ptr) depend(taskdependin -> %arg0 : !llvm.ptr, taskdependmutexinoutset -> %arg1 : !llvm.ptr) final(%arg5) if(%arg5) mergeable priority(%arg3 : i32) untied detach(%arg2 : !llvm.ptr) in_reduction(byref @sum %arg1 -> %arg6 : !llvm.ptr) private(@own %arg0 -> %arg7 : !llvm.ptr) {
      omp.terminator
    }
    omp.taskgroup {
      omp.terminator
    }
    omp.taskgroup allocate(%arg4 : i64 -> %arg0 : !llvm.ptr) task_reduction(@sum %arg1 -> %arg6 : !llvm.ptr) {
      omp.terminator
    }
    omp.taskloop {
      omp.loop_nest (%arg6) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    }
    omp.taskloop allocate(%arg4 : i64 -> %arg0 : !llvm.ptr) final(%arg5) grainsize(%arg3: i32) if(%arg5) mergeable nogroup priority(%arg3 : i32) untied {
      omp.loop_nest (%arg6) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    }
    omp.taskloop grainsize(strict, %arg4: i64) in_reduction(@sum %arg2 -> %arg6 : !llvm.ptr) private(@own %arg0 -> %arg7 : !llvm.ptr) reduction(@sum %arg1 -> %arg8 : !llvm.ptr) {
      omp.loop_nest (%arg9) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    }
    omp.taskloop num_tasks(%arg3: i32) {
      omp.loop_nest (%arg6) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    }
    omp.taskloop num_tasks(strict, %arg3: i32) {
      omp.loop_nest (%arg6) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    }
    omp.taskwait
    omp.taskwait depend(taskdependinoutset -> %arg0 : !llvm.ptr) nowait
    omp.taskyield
    return
  }
  func.func @synchronization(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i32, %arg4: i64, %arg5: i1) {
    omp.barrier
    omp.flush
    omp.flush(%arg0, %arg1 : !llvm.ptr, !llvm.ptr)
    omp.atomic.read %arg0 = %arg1 : !llvm.ptr, !llvm.ptr, i32
    omp.atomic.read %arg0 = %arg1 hint(uncontended) memory_order(acquire) : !llvm.ptr, !llvm.ptr, f32
    omp.atomic.write %arg0 = %arg3 : !llvm.ptr, i32
    omp.atomic.write %arg0 = %arg3 hint(uncontended, nonspeculative) memory_order(release) : !llvm.ptr, i32
    omp.atomic.update hint(speculative) memory_order(relaxed) %arg0 : !llvm.ptr {
    ^bb0(%arg6: i32):
      omp.yield(%arg3 : i32)
    } {atomic_control = #omp.atomic_control<ignore_denormal_mode = true, fine_grained_memory = true, remote_memory = true>}
    omp.atomic.capture {
      omp.atomic.read %arg1 = %arg0 : !llvm.ptr, !llvm.ptr, i32
      omp.atomic.write %arg0 = %arg3 : !llvm.ptr, i32
    }
    omp.atomic.capture hint(contended) memory_order(seq_cst) {
      omp.atomic.update %arg0 : !llvm.ptr {
      ^bb0(%arg6: i32):
        omp.yield(%arg3 : i32)
      }
      omp.atomic.read %arg1 = %arg0 : !llvm.ptr, !llvm.ptr, i32
    }
    omp.parallel {
      omp.cancel cancellation_construct_type(parallel)
      omp.cancel cancellation_construct_type(parallel) if(%arg5)
      omp.cancellation_point cancellation_construct_type(parallel)
      omp.terminator
    }
    return
  }
}
