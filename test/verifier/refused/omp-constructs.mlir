// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%i: index, %j: index) {
  // expected-error @below {{multiple 'omp.distribute' nested inside of 'omp.parallel'}}
  omp.parallel {
    omp.distribute {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    }
    omp.distribute {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    }
    omp.terminator
  } {omp.composite}
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{'omp.composite' attribute missing from composite operation}}
  omp.parallel {
    omp.distribute {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{'omp.composite' attribute present in non-composite operation}}
  omp.parallel {
    omp.terminator
  } {omp.composite}
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{unexpected OpenMP operation inside of composite 'omp.parallel': omp.barrier}}
  omp.parallel {
    omp.barrier
    omp.distribute {
      omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
        omp.yield
      }
    }
    omp.terminator
  } {omp.composite}
  return
}

// -----

func.func @f() {
  omp.parallel {
    // expected-error @below {{expected to be nested inside of omp.target or not nested in any OpenMP dialect operations}}
    omp.teams {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{expected num_teams upper bound to be defined if the lower bound is defined}}
  "omp.teams"(%n) <{operandSegmentSizes = array<i32: 0, 0, 0, 1, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : (i32) -> ()
  return
}

// -----

func.func @f(%n: i32, %w: i64) {
  // expected-error @below {{expected num_teams upper bound and lower bound to be the same type}}
  omp.teams num_teams(%n : i32 to %w : i64) {
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected omp.section op or terminator op inside region}}
  omp.sections {
    omp.barrier
    omp.terminator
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
func.func @f(%ref: !fir.ref<f32>) {
  omp.sections reduction(@sum %ref -> %a : !fir.ref<f32>) {
    // expected-error @below {{expected at least 1 entry block argument(s)}}
    omp.section {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected symbol reference @f to point to a critical declaration}}
  omp.critical(@f) {
    omp.terminator
  }
  return
}

// -----

func.func @f(%w: i64) {
  // expected-error @below {{must be nested inside of a loop}}
  omp.ordered depend_type(dependsink) depend_vec(%w : i64) {doacross_num_loops = 1}
  return
}

// -----

func.func @f(%i: index, %j: index) {
  omp.taskloop {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      // expected-error @below {{must be nested inside of a worksharing, simd or worksharing simd loop}}
      omp.ordered.region {
        omp.terminator
      }
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  omp.wsloop {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      // expected-error @below {{the enclosing worksharing-loop region must have an ordered clause}}
      omp.ordered.region {
        omp.terminator
      }
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  omp.wsloop ordered(1) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      // expected-error @below {{the enclosing loop's ordered clause must not have a parameter present}}
      omp.ordered.region {
        omp.terminator
      }
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: index, %j: index, %w: i64) {
  omp.wsloop ordered(0) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      // expected-error @below {{the enclosing loop's ordered clause must have a parameter present}}
      omp.ordered depend_type(dependsink) depend_vec(%w : i64) {doacross_num_loops = 1}
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%i: index, %j: index, %w: i64) {
  omp.wsloop ordered(2) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      // expected-error @below {{number of variables in depend clause does not match number of iteration variables in the doacross loop}}
      omp.ordered depend_type(dependsink) depend_vec(%w : i64) {doacross_num_loops = 1}
      omp.yield
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{Orphaned cancel construct}}
  omp.cancel cancellation_construct_type(loop)
  return
}

// -----

func.func @f() {
  // expected-error @below {{Orphaned cancellation point}}
  omp.cancellation_point cancellation_construct_type(loop)
  return
}

// -----

func.func @f() {
  omp.task {
    // expected-error @below {{cancel parallel must appear inside a parallel region}}
    omp.cancel cancellation_construct_type(parallel)
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  omp.parallel {
    // expected-error @below {{cancellation point loop must appear inside a worksharing-loop region}}
    omp.cancellation_point cancellation_construct_type(loop)
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  omp.parallel {
    // expected-error @below {{cancel sections must appear inside a sections region}}
    omp.cancel cancellation_construct_type(sections)
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  omp.parallel {
    // expected-error @below {{cancel taskgroup must appear inside a task region}}
    omp.cancel cancellation_construct_type(taskgroup)
    omp.terminator
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  omp.wsloop ordered(0) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      // expected-error @below {{A worksharing construct that is canceled must not have an ordered clause}}
      omp.cancel cancellation_construct_type(loop)
      omp.yield
    }
  }
  return
}

// -----

func.func @f() {
  omp.sections nowait {
    omp.section {
      // expected-error @below {{A sections construct that is canceled must not have a nowait clause}}
      omp.cancel cancellation_construct_type(sections)
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{Exactly one of EXCLUSIVE or INCLUSIVE clause is expected}}
  omp.scan inclusive(%ref : !fir.ref<f32>) exclusive(%ref : !fir.ref<f32>)
  return
}

// -----

func.func @f(%i: index, %j: index, %ref: !fir.ref<f32>) {
  omp.wsloop {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      // expected-error @below {{SCAN directive needs to be enclosed within a parent worksharing loop construct}}
      omp.scan inclusive(%ref : !fir.ref<f32>)
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{ALIGN value : 12 must be power of 2}}
  omp.allocate_dir (%ref : !fir.ref<f32>) align(12)
  return
}

// -----

func.func @f() {
  omp.teams {
    // expected-error @below {{region cannot be empty}}
    omp.workdistribute {
    }
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  omp.teams {
    // expected-error @below {{region must have exactly one terminator}}
    omp.workdistribute {
      omp.terminator
      ^bb1:
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  omp.teams {
    // expected-error @below {{region must be terminated with omp.terminator}}
    omp.workdistribute {
      fir.unreachable
    }
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  omp.teams {
    // expected-error @below {{explicit barriers are not allowed in workdistribute region}}
    omp.workdistribute {
      omp.barrier
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  omp.teams {
    // expected-error @below {{nested parallel constructs not allowed in workdistribute}}
    omp.workdistribute {
      omp.parallel {
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  omp.teams {
    // expected-error @below {{nested teams constructs not allowed in workdistribute}}
    omp.workdistribute {
      omp.target {
        omp.teams {
          omp.terminator
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{workdistribute must be nested under teams}}
  omp.workdistribute {
    omp.terminator
  }
  return
}
