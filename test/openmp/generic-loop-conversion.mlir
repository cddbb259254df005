// RUN: fir-opt-py --omp-generic-loop-conversion --split-input-file --verify-diagnostics %s | FileCheck %s

omp.private {type = private} @own : i32
omp.declare_reduction @add : i32 init {
^bb0(%mold: i32):
  omp.yield(%mold : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
omp.declare_reduction @max : i32 init {
^bb0(%mold: i32):
  omp.yield(%mold : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}

// CHECK-LABEL: func @bindings(
func.func @bindings(%n: i32, %c: i1, %x: !fir.ref<i32>) {
  // CHECK: omp.simd private(@own
  // expected-warning@+1 {{Detected standalone OpenMP `loop` directive with thread binding}}
  omp.loop private(@own %x -> %own : !fir.ref<i32>) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: omp.distribute {
  omp.loop bind(teams) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.parallel {
    // CHECK: omp.wsloop reduction(@add %arg2 -> %[[PART:.*]] :
    // CHECK: fir.call @use(%[[PART]])
    omp.loop order(concurrent) reduction(@add %x -> %part : !fir.ref<i32>) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        fir.call @use(%part) : (!fir.ref<i32>) -> ()
        omp.yield
      }
    }
    // CHECK: fir.if
    // CHECK-NEXT: omp.wsloop
    fir.if %c {
      omp.loop {
        omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
          omp.yield
        }
      }
    }
    // CHECK: omp.simd
    // expected-warning@+1 {{Detected standalone OpenMP `loop` directive with thread binding}}
    omp.loop bind(thread) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @teams(
// CHECK-SAME: %[[X:[^ ]*]]: !fir.ref<i32>, %[[Y:[^ ]*]]: !fir.ref<i32>
func.func @teams(%n: i32, %x: !fir.ref<i32>, %y: !fir.ref<i32>) {
  // CHECK: omp.teams reduction(@add %[[X]] -> %[[SUM:.*]], @max %[[Y]] -> %[[TOP:.*]] :
  omp.teams {
    // CHECK-NEXT: omp.parallel private(@own
    // CHECK-NEXT: omp.distribute {
    // CHECK-NEXT: omp.wsloop reduction(@add %[[SUM]] ->
    // CHECK-COUNT-3: } {omp.composite}
    omp.loop private(@own %x -> %own : !fir.ref<i32>) reduction(@add %x -> %part : !fir.ref<i32>) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        %0 = fir.call @omp_get_team_num() : () -> i32
        omp.yield
      }
    }
    // CHECK-NEXT: omp.distribute {
    // CHECK: fir.call @use(%[[TOP]])
    omp.loop reduction(@max %y -> %part : !fir.ref<i32>) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        fir.call @use(%part) : (!fir.ref<i32>) -> ()
        omp.yield
      }
    }
    // CHECK: omp.distribute {
    // CHECK: fir.call @use(%[[SUM]])
    omp.loop reduction(@add %x -> %part : !fir.ref<i32>) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        fir.call @use(%part) : (!fir.ref<i32>) -> ()
        omp.yield
      }
    }
    // CHECK: omp.distribute {
    // CHECK-NEXT: omp.loop_nest
    // CHECK-NEXT: omp.wsloop
    omp.loop {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.loop bind(parallel) {
          omp.loop_nest (%j) : i32 = (%n) to (%n) step (%n) {
            omp.yield
          }
        }
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @reduced_by_teams(
// CHECK: omp.teams reduction(@max %{{.*}}, @add %{{.*}} -> %[[SUM:.*]] :
// CHECK: fir.call @use(%[[SUM]])
func.func @reduced_by_teams(%n: i32, %x: !fir.ref<i32>, %y: !fir.ref<i32>) {
  omp.teams reduction(@max %y -> %top, @add %x -> %sum : !fir.ref<i32>, !fir.ref<i32>) {
    %s = fir.declare %sum {uniq_name = "s"} : (!fir.ref<i32>) -> !fir.ref<i32>
    omp.loop reduction(@add %s -> %part : !fir.ref<i32>) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        fir.call @use(%part) : (!fir.ref<i32>) -> ()
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

!box = !fir.box<!fir.array<4xi32>>
omp.declare_reduction @add : !fir.ref<!box> alloc {
  %slot = fir.alloca !box
  omp.yield(%slot : !fir.ref<!box>)
} init {
^bb0(%mold: !fir.ref<!box>, %copy: !fir.ref<!box>):
  omp.yield(%copy : !fir.ref<!box>)
} combiner {
^bb0(%a: !fir.ref<!box>, %b: !fir.ref<!box>):
  omp.yield(%a : !fir.ref<!box>)
}

// CHECK-LABEL: func @arrays(
// CHECK-NEXT: fir.embox
// CHECK-NEXT: %[[SLOT:.*]] = fir.alloca
// CHECK-NEXT: fir.store
// CHECK-NEXT: omp.teams reduction(byref @add %[[SLOT]] -> %{{[^,]*}} :
func.func @arrays(%n: i32, %shared: !fir.ref<!fir.array<4xi32>>, %shape: !fir.shape<1>) {
  omp.teams {
    %box = fir.embox %shared(%shape) : (!fir.ref<!fir.array<4xi32>>, !fir.shape<1>) -> !box
    %slot = fir.alloca !box
    fir.store %box to %slot : !fir.ref<!box>
    omp.loop reduction(byref @add %slot -> %part : !fir.ref<!box>) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    %of_team = fir.alloca !fir.array<4xi32>
    %own_box = fir.embox %of_team(%shape) : (!fir.ref<!fir.array<4xi32>>, !fir.shape<1>) -> !box
    %own_slot = fir.alloca !box
    fir.store %own_box to %own_slot : !fir.ref<!box>
    omp.loop reduction(byref @add %own_slot -> %part : !fir.ref<!box>) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

omp.declare_reduction @add : i32 init {
^bb0(%mold: i32):
  omp.yield(%mold : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
func.func @orphaned(%n: i32, %x: !fir.ref<i32>) {
  // expected-error@+1 {{has a reduction across teams, but is not in an 'omp.teams'}}
  omp.loop bind(teams) reduction(@add %x -> %part : !fir.ref<i32>) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}

// -----

omp.declare_reduction @add : i32 init {
^bb0(%mold: i32):
  omp.yield(%mold : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
omp.declare_reduction @max : i32 init {
^bb0(%mold: i32):
  omp.yield(%mold : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
func.func @two_ways(%n: i32, %x: !fir.ref<i32> {fir.bindc_name = "x"}) {
  omp.teams {
    omp.loop reduction(@add %x -> %part : !fir.ref<i32>) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    // expected-error@+1 {{reduces 'x' in another way than its 'omp.teams'}}
    omp.loop reduction(@max %x -> %part : !fir.ref<i32>) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
