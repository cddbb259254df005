// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%i: index, %j: index) {
  // expected-error @below {{loop wrapper does not contain exactly one nested op}}
  omp.wsloop {
    omp.barrier
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{nested in loop wrapper is not another loop wrapper or `omp.loop_nest`}}
  omp.wsloop {
    omp.barrier
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{expected to be a standalone loop wrapper}}
  omp.loop {
    omp.simd {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    } {omp.composite}
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{must be nested in an omp.workshare}}
  omp.workshare.loop_wrapper {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{'omp.composite' attribute missing from composite wrapper}}
  omp.wsloop {
    omp.simd {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    } {omp.composite}
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{'omp.composite' attribute present in non-composite wrapper}}
  omp.simd {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  } {omp.composite}
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{only supported nested wrapper is 'omp.simd'}}
  omp.taskloop {
    omp.wsloop {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    } {omp.composite}
  } {omp.composite}
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{only supported nested wrappers are 'omp.simd' and 'omp.wsloop'}}
  omp.distribute {
    omp.taskloop {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    }
  } {omp.composite}
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{an 'omp.wsloop' nested wrapper is only allowed when a composite 'omp.parallel' is the direct parent}}
  omp.distribute {
    omp.wsloop {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    } {omp.composite}
  } {omp.composite}
  return
}

// -----

func.func @f(%n: i32, %i: index, %j: index) {
  // expected-error @below {{chunk size set without dist_schedule_static being present}}
  omp.distribute dist_schedule_chunk_size(%n : i32) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{must wrap an 'omp.loop_nest' directly}}
  omp.simd {
    omp.simd {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    } {omp.composite}
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index, %j: index) {
  // expected-error @below {{aligned variable used more than once}}
  omp.simd aligned(%ref : !fir.ref<f32> -> 8, %ref : !fir.ref<f32> -> 8) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index, %j: index) {
  // expected-error @below {{nontemporal variable used more than once}}
  omp.simd nontemporal(%ref, %ref : !fir.ref<f32>, !fir.ref<f32>) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{the simdlen value is not less than or equal to safelen value}}
  omp.simd safelen(1) simdlen(2) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{unexpected alignment values attribute}}
  "omp.simd"() <{alignments = [8], operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0>}> ({
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }) : () -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index, %j: index) {
  // expected-error @below {{expected as many alignment values as aligned variables}}
  "omp.simd"(%ref) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0>}> ({
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index, %j: index) {
  // expected-error @below {{alignment should be greater than 0}}
  omp.simd aligned(%ref : !fir.ref<f32> -> 0) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index, %j: index) {
  // expected-error @below {{Cannot find privatizer '@p'}}
  omp.simd private(@p %ref -> %a : !fir.ref<f32>) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

omp.private {type = firstprivate} @p : f32 copy {
^bb0(%old: !fir.ref<f32>, %new: !fir.ref<f32>):
  omp.yield(%new : !fir.ref<f32>)
}
func.func @f(%ref: !fir.ref<f32>, %i: index, %j: index) {
  // expected-error @below {{FIRSTPRIVATE cannot be used with SIMD}}
  omp.simd private(@p %ref -> %a : !fir.ref<f32>) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%iref: !fir.ref<i32>, %n: i32, %i: index, %j: index) {
  // expected-error @below {{Ill-formed type attributes for linear variables}}
  omp.wsloop linear(%iref = %n : !fir.ref<i32>) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  } {linear_var_types = []}
  return
}

// -----

omp.declare_reduction @sum : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}
func.func @f(%ref: !fir.ref<f32>, %i: index, %j: index) {
  // expected-error @below {{the nogroup clause must not be specified}}
  omp.taskloop nogroup reduction(@sum %ref -> %a : !fir.ref<f32>) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

omp.declare_reduction @sum : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}
func.func @f(%ref: !fir.ref<f32>, %i: index, %j: index) {
  // expected-error @below {{the same list item cannot appear in both a reduction and an in_reduction clause}}
  omp.taskloop in_reduction(@sum %ref -> %a : !fir.ref<f32>) reduction(@sum %ref -> %c : !fir.ref<f32>) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%n: i32, %i: index, %j: index) {
  // expected-error @below {{the grainsize clause and num_tasks clause are mutually exclusive}}
  omp.taskloop grainsize(%n : i32) num_tasks(%n : i32) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f() {
  omp.wsloop {
    // expected-error @below {{must represent at least one loop}}
    "omp.loop_nest"() ({
      omp.yield
    }) : () -> ()
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  omp.wsloop {
    // expected-error @below {{number of range arguments and IVs do not match}}
    "omp.loop_nest"(%i, %j, %i) ({
      omp.yield
    }) : (index, index, index) -> ()
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  omp.wsloop {
    // expected-error @below {{range argument type does not match corresponding IV type}}
    "omp.loop_nest"(%i, %j, %i) ({
    ^bb0(%k: i32):
      omp.yield
    }) : (index, index, index) -> ()
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  omp.wsloop {
    // expected-error @below {{collapse value is larger than the number of loops}}
    "omp.loop_nest"(%i, %j, %i) <{collapse_num_loops = 2}> ({
    ^bb0(%k: index):
      omp.yield
    }) : (index, index, index) -> ()
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  omp.wsloop {
    // expected-error @below {{too few canonical loops for tile dimensions}}
    "omp.loop_nest"(%i, %j, %i) <{tile_sizes = array<i64: 2, 2>}> ({
    ^bb0(%k: index):
      omp.yield
    }) : (index, index, index) -> ()
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{expects parent op to be a loop wrapper}}
  omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
    omp.yield
  }
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{Canonical loop region must have exactly one argument}}
  "omp.canonical_loop"(%n) ({
    omp.terminator
  }) : (i32) -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{Region argument must be the same type as the trip count}}
  "omp.canonical_loop"(%n) ({
^bb0(%k: i64):
    omp.terminator
  }) : (i32) -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{CLI must have at most one generator}}
  %0 = omp.new_cli
  // expected-note @below {{second generator here:}}
  omp.canonical_loop(%0) %k : i32 in range(%n) {
    omp.terminator
  }
  // expected-note @below {{first generator here:}}
  omp.canonical_loop(%0) %k : i32 in range(%n) {
    omp.terminator
  }
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{CLI must have at most one consumer}}
  %0 = omp.new_cli
  omp.canonical_loop(%0) %k : i32 in range(%n) {
    omp.terminator
  }
  // expected-note @below {{second consumer here:}}
  omp.unroll_heuristic(%0)
  // expected-note @below {{first consumer here:}}
  omp.unroll_heuristic(%0)
  return
}

// -----

func.func @f() {
  // expected-error @below {{CLI has no generator}}
  %0 = omp.new_cli
  // expected-note @below {{see consumer here:}}
  omp.unroll_heuristic(%0)
  return
}

// -----

func.func @f() {
  // expected-error @below {{must apply to at least one loop}}
  "omp.tile"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> ()
  return
}

// -----

func.func @f(%n: i32) {
  %0 = omp.new_cli
  omp.canonical_loop(%0) %k : i32 in range(%n) {
    omp.terminator
  }
  // expected-error @below {{there must be one tile size for each applyee}}
  omp.tile <-(%0) sizes(%n, %n : i32, i32)
  return
}

// -----

func.func @f(%n: i32) {
  %0 = omp.new_cli
  %1 = omp.new_cli
  omp.canonical_loop(%0) %k : i32 in range(%n) {
    omp.terminator
  }
  // expected-error @below {{expecting two times the number of generatees than applyees}}
  omp.tile (%1) <- (%0) sizes(%n : i32)
  return
}

// -----

func.func @f(%n: i32) {
  %0 = omp.new_cli
  %1 = omp.new_cli
  omp.canonical_loop(%0) %k : i32 in range(%n) {
    omp.terminator
  }
  omp.canonical_loop(%1) %k : i32 in range(%n) {
    omp.terminator
  }
  // expected-error @below {{tiled loop nest must be perfectly nested}}
  omp.tile <-(%0, %1) sizes(%n, %n : i32, i32)
  return
}

// -----

func.func @f(%n: i32) {
  %0 = omp.new_cli
  %1 = omp.new_cli
  omp.canonical_loop(%0) %k : i32 in range(%n) {
    omp.canonical_loop(%1) %l : i32 in range(%k) {
      omp.terminator
    }
    omp.terminator
  }
  // expected-error @below {{tiled loop nest must be rectangular}}
  omp.tile <-(%0, %1) sizes(%n, %n : i32, i32)
  return
}
