// RUN: fir-opt-py --omp-simd-only --split-input-file --verify-diagnostics %s | FileCheck %s
// RUN: not fir-opt-py --omp-simd-only --split-input-file --remarks-filter=. %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// REMARK-DAG: remark: 'omp.parallel' replaced by its body
// REMARK-DAG: remark: 'omp.target_exit_data' removed

!int = !fir.ref<i32>
!box = !fir.box<!fir.array<?xi32>>

// CHECK:     omp.private {type = private} @of_simd
// CHECK-NOT: omp.private
// CHECK-NOT: omp.declare_mapper
omp.private {type = private} @of_simd : i32
omp.private {type = private} @of_team : i32
omp.declare_mapper @mapper : !fir.type<t{x:i32}> {
^bb0(%t: !fir.ref<!fir.type<t{x:i32}>>):
  %0 = omp.map.info var_ptr(%t : !fir.ref<!fir.type<t{x:i32}>>, !fir.type<t{x:i32}>) map_clauses(tofrom) capture(ByRef) -> !fir.ref<!fir.type<t{x:i32}>>
  omp.declare_mapper.info map_entries(%0 : !fir.ref<!fir.type<t{x:i32}>>)
}

// CHECK-LABEL: func @composite(
// CHECK-NEXT:  omp.simd private(@of_simd %arg0 -> %[[OWN:.*]] :
// CHECK-NEXT:  omp.loop_nest
// CHECK-NEXT:  fir.call @use(%[[OWN]], %arg1)
// CHECK-NOT:   omp.composite
func.func @composite(%a: !int, %b: !int, %n: i32) {
  omp.parallel private(@of_team %b -> %shared : !int) {
    omp.wsloop {
      omp.simd private(@of_simd %a -> %own : !int) {
        omp.loop_nest (%i) : i32 = (%n) to (%n) inclusive step (%n) {
          fir.call @use(%own, %shared) : (!int, !int) -> ()
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.barrier
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @without_simd(
// CHECK:       fir.do_loop
// CHECK:       fir.call @visit
// CHECK:       %[[INWARD:.*]] = arith.select
// CHECK:       %[[LAST:.*]] = arith.addi %arg1, %[[INWARD]]
// CHECK:       fir.do_loop %{{.*}} = %arg0 to %[[LAST]] step %arg2
func.func @without_simd(%from: index, %to: index, %by: index, %n: i32) {
  omp.wsloop {
    omp.loop_nest (%i) : i32 = (%n) to (%n) inclusive step (%n) {
      fir.call @visit(%i) : (i32) -> ()
      omp.yield
    }
  }
  omp.wsloop {
    omp.loop_nest (%i) : index = (%from) to (%to) step (%by) {
      fir.call @count(%i) : (index) -> ()
      omp.yield
    }
  }
  return
}

// The exit is the one that automap makes.
// CHECK-LABEL: func @maps(
// CHECK-NEXT:  %[[BOX:.*]] = fir.load %arg1
// CHECK-NEXT:  fir.call @offloaded(%arg0, %[[BOX]])
// CHECK-NEXT:  return
func.func @maps(%a: !int, %slot: !fir.ref<!box>, %n: index) {
  %bounds = omp.map.bounds extent(%n : index)
  %0 = omp.map.info var_ptr(%a : !int, i32) map_clauses(tofrom) capture(ByRef) bounds(%bounds) -> !int
  %1 = omp.map.info var_ptr(%slot : !fir.ref<!box>, !box) map_clauses(to) capture(ByRef) -> !fir.ref<!box>
  "omp.target"(%0, %1) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0>}> ({
  ^bb0(%x: !int, %y: !box):
    fir.call @offloaded(%x, %y) : (!int, !box) -> ()
    omp.terminator
  }) : (!int, !fir.ref<!box>) -> ()
  %2 = omp.map.info var_ptr(%a : !int, i32) map_clauses(delete) capture(ByCopy) -> !int
  omp.target_exit_data map_entries(%2 : !int)
  return
}

// CHECK-LABEL: func @sections(
// CHECK-NEXT:  fir.call @use(%arg0, %arg0)
// CHECK-NEXT:  return
func.func @sections(%a: !int) {
  %mine = omp.threadprivate %a : !int -> !int
  omp.sections private(@of_team %a -> %own : !int) {
    omp.section {
    ^bb0(%same: !int):
      fir.call @use(%same, %mine) : (!int, !int) -> ()
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @no_body(
// CHECK-NEXT:  return
func.func @no_body(%a: !int) {
  %member = omp.map.info var_ptr(%a : !int, i32) map_clauses(to) capture(ByRef) -> !int
  %0 = omp.map.info var_ptr(%a : !int, i32) map_clauses(to) capture(ByRef) members(%member : [0] : !int) -> !int
  omp.target_data map_entries(%0 : !int) {}
  return
}

// CHECK-LABEL: func @branches(
// CHECK:       cf.cond_br
// CHECK:       fir.call @outer
// CHECK:       fir.if
// CHECK-NEXT:  scf.execute_region
// CHECK:       fir.call @inner
func.func @branches(%c: i1) {
  omp.single {
    cf.cond_br %c, ^work, ^done
  ^work:
    fir.call @outer() : () -> ()
    cf.br ^done
  ^done:
    omp.terminator
  }
  fir.if %c {
    omp.single {
      cf.cond_br %c, ^work, ^done
    ^work:
      fir.call @inner() : () -> ()
      cf.br ^done
    ^done:
      omp.terminator
    }
  }
  return
}

// -----

func.func @unknown_to_the_pass(%a: !fir.ref<i32>, %n: i32) {
  // expected-error@+1 {{'omp.map.info' op left unhandled after SimdOnly pass.}}
  %map = omp.map.info var_ptr(%a : !fir.ref<i32>, i32) map_clauses(to) capture(ByRef) -> !fir.ref<i32>
  // expected-error@+1 {{'omp.atomic.write' op left unhandled after SimdOnly pass.}}
  omp.atomic.write %map = %n : !fir.ref<i32>, i32
  return
}

// -----

func.func @loop_with_branches(%n: i32) {
  omp.wsloop {
    // expected-error@+1 {{with branches in its body cannot become a 'fir.do_loop'}}
    omp.loop_nest (%i) : i32 = (%n) to (%n) inclusive step (%n) {
      cf.br ^next
    ^next:
      fir.call @visit(%i) : (i32) -> ()
      omp.yield
    }
  }
  return
}
