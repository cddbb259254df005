// RUN: fir-opt-py --lower-workdistribute --split-input-file %s | FileCheck %s
// RUN: fir-opt-py --lower-workdistribute --split-input-file --mlir-print-debuginfo \
// RUN:   --mlir-print-local-scope %s | FileCheck %s --check-prefix=LOCATION

!int = !fir.ref<i32>

omp.declare_reduction @add : i32 init {
^bb0(%mold: i32):
  omp.yield(%mold : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}

// A statement runs once, so it updates the original.
// CHECK-LABEL: func @reduction(
// CHECK-NEXT:  fir.call @update(%arg0)
// CHECK-NEXT:  return
func.func @reduction(%sum: !int) {
  omp.teams reduction(@add %sum -> %part : !int) {
    omp.workdistribute {
      fir.call @update(%part) : (!int) -> ()
      omp.terminator
    }
    omp.terminator
  }
  return
}

// As in LLVM, only a last loop right after another keeps the terminator of the original teams.
// LOCATION-LABEL: func @two_loops(
// LOCATION:       omp.teams
// LOCATION-NOT:   "end"
// LOCATION:       omp.teams
// LOCATION:       omp.terminator loc("end")
// A slot in the loop is an iteration's own, so the second loop sums nothing.
// CHECK-LABEL:    func @two_loops(
// CHECK-COUNT-2:  omp.teams
func.func @two_loops(%n: index, %x: i32) {
  omp.teams {
    omp.workdistribute {
      fir.do_loop %i = %n to %n step %n unordered {
        fir.call @visit(%i) : (index) -> ()
      }
      fir.do_loop %i = %n to %n step %n unordered {
        %own = fir.alloca i32
        fir.store %x to %own : !int
        %0 = fir.load %own : !int
      }
      omp.terminator
    }
    omp.terminator loc("end")
  }
  return
}

// -----

!int = !fir.ref<i32>
!heap = !fir.box<!fir.heap<i32>>

// No host evaluates the bounds in a device module. The stack slot passes through an `!llvm.ptr`.
// CHECK-LABEL: func @on_the_device(
// CHECK:       %[[SLOT:.*]] = llvm.alloca
// CHECK:       llvm.store %{{.*}}, %[[SLOT]]
// CHECK:       omp.target map_entries(
// CHECK-NEXT:  llvm.load
// CHECK:       omp.teams
module attributes {omp.is_target_device = true} {
  func.func @on_the_device(%host_h: !fir.ref<!heap>) {
    %map = omp.map.info var_ptr(%host_h : !fir.ref<!heap>, !heap) map_clauses(to) capture(ByRef) -> !fir.ref<!heap>
    omp.target map_entries(%map -> %h : !fir.ref<!heap>) {
      %n = arith.constant 8 : index
      %slot = fir.alloca i32
      omp.teams {
        omp.workdistribute {
          %box = fir.load %h : !fir.ref<!heap>
          fir.do_loop %i = %n to %n step %n unordered {
            fir.call @visit(%box) : (!heap) -> ()
          }
          %0 = fir.load %slot : !int
          omp.terminator
        }
        omp.terminator
      }
      omp.terminator
    }
    return
  }
}
