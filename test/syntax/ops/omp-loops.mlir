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
  func.func @schedules(%arg0: i32, %arg1: i64) {
    omp.wsloop schedule(runtime) {
      omp.loop_nest (%arg2) : i32 = (%arg0) to (%arg0) step (%arg0) {
        omp.yield
      }
    }
    omp.wsloop schedule(static = %arg0 : i32) {
      omp.loop_nest (%arg2) : i32 = (%arg0) to (%arg0) step (%arg0) {
        omp.yield
      }
    }
    omp.wsloop schedule(dynamic, nonmonotonic) {
      omp.loop_nest (%arg2) : i32 = (%arg0) to (%arg0) step (%arg0) {
        omp.yield
      }
    }
    omp.wsloop schedule(guided = %arg1 : i64, monotonic, simd) {
      omp.loop_nest (%arg2) : i32 = (%arg0) to (%arg0) step (%arg0) {
        omp.yield
      }
    }
    omp.wsloop schedule(auto, none, simd) {
      omp.loop_nest (%arg2) : i32 = (%arg0) to (%arg0) step (%arg0) {
        omp.yield
      }
    }
    return
  }
  func.func @wrappers(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i32, %arg4: i64, %arg5: i1) {
    omp.wsloop allocate(%arg4 : i64 -> %arg0 : !llvm.ptr) linear(%arg0 = %arg3 : !llvm.ptr, %arg1 = %arg3 : !llvm.ptr) nowait order(concurrent) private(@own %arg0 -> %arg6 : !llvm.ptr) reduction(@sum %arg1 -> %arg7 : !llvm.ptr) {
      omp.loop_nest (%arg8) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    } {linear_var_types = [i32, i64]}
    omp.simd {
      omp.loop_nest (%arg6) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    }
    omp.simd aligned(%arg0 : !llvm.ptr -> 32 : i64, %arg1 : !llvm.ptr -> 64 : i64) if(%arg5) linear(%arg2 = %arg3 : !llvm.ptr) nontemporal(%arg0, %arg1 : !llvm.ptr, !llvm.ptr) order(reproducible:concurrent) safelen(8) simdlen(4) private(@own %arg0 -> %arg6 : !llvm.ptr) reduction(@sum %arg1 -> %arg7 : !llvm.ptr) {
      omp.loop_nest (%arg8) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    } {linear_var_types = [i32]}
    omp.distribute {
      omp.loop_nest (%arg6) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    }
    omp.distribute allocate(%arg4 : i64 -> %arg0 : !llvm.ptr) dist_schedule_static dist_schedule_chunk_size(%arg3 : i32) order(unconstrained:concurrent) private(@own %arg0 -> %arg6 : !llvm.ptr) {
      omp.simd {
        omp.loop_nest (%arg7) : i32 = (%arg3) to (%arg3) step (%arg3) {
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.loop {
      omp.loop_nest (%arg6) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    }
    omp.loop bind(thread) order(concurrent) private(@own %arg0 -> %arg6 : !llvm.ptr) reduction(@sum %arg1 -> %arg7 : !llvm.ptr) {
      omp.loop_nest (%arg8) : i32 = (%arg3) to (%arg3) step (%arg3) {
        omp.yield
      }
    }
    return
  }
  func.func @nest(%arg0: index, %arg1: index) {
    omp.wsloop {
      omp.loop_nest (%arg2, %arg3) : index = (%arg0, %arg1) to (%arg1, %arg0) inclusive step (%arg0, %arg0) collapse(2) tiles(4, 16) {
        %0 = arith.addi %arg2, %arg3 : index
        omp.yield
      }
    }
    return
  }
  func.func @ordered(%arg0: i32) {
    omp.wsloop ordered(0) {
      omp.loop_nest (%arg1) : i32 = (%arg0) to (%arg0) step (%arg0) {
        omp.ordered.region {
          omp.terminator
        }
        omp.yield
      }
    }
    omp.simd {
      omp.loop_nest (%arg1) : i32 = (%arg0) to (%arg0) step (%arg0) {
        omp.ordered.region par_level_simd {
          omp.terminator
        }
        omp.yield
      }
    }
    omp.wsloop ordered(1) {
      omp.loop_nest (%arg1) : i32 = (%arg0) to (%arg0) step (%arg0) {
        omp.ordered depend_type(dependsink) depend_vec(%arg0, %arg1 : i32, i32) {doacross_num_loops = 1 : i64}
        omp.ordered depend_type(dependsource) depend_vec(%arg1 : i32) {doacross_num_loops = 1 : i64}
        omp.yield
      }
    }
    return
  }
  func.func @scans(%arg0: !llvm.ptr, %arg1: i32) {
    omp.wsloop reduction(mod: inscan, @sum %arg0 -> %arg2 : !llvm.ptr) {
      omp.loop_nest (%arg3) : i32 = (%arg1) to (%arg1) step (%arg1) {
        omp.scan inclusive(%arg2 : !llvm.ptr)
        omp.yield
      }
    }
    omp.simd reduction(mod: inscan, @sum %arg0 -> %arg2 : !llvm.ptr) {
      omp.loop_nest (%arg3) : i32 = (%arg1) to (%arg1) step (%arg1) {
        omp.scan exclusive(%arg2 : !llvm.ptr)
        omp.yield
      }
    }
    return
  }
}
