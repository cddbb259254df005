// RUN: fir-opt-py %s --acc-loop-tiling=default-tile-size=20 --verify-diagnostics \
// RUN:   --remarks-filter-missed=acc-loop-tiling | FileCheck %s
// RUN: fir-opt-py %s --acc-loop-tiling --remarks-filter-passed=acc-loop-tiling -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

#none = [#acc.device_type<none>]
func.func private @use(i32, i64)

// REMARK: remark: 2-level loop nest tiled with tile(4, 32)
// CHECK-LABEL: func.func @up_and_down(
// CHECK:      acc.loop gang({static=%{{.*}}}) worker control(%[[TI:arg[0-9]+]] : i32) = {{.*}} step (%c8_i32 : i32)
// CHECK-NEXT:   acc.loop control(%[[TJ:arg[0-9]+]] : i64) = {{.*}} step (%c-60_i64 : i64)
// CHECK:          %[[NEXT_I:.*]] = arith.addi %[[TI]], %c8_i32
// CHECK:          %[[EDGE_I:.*]] = arith.subi %[[NEXT_I]], %c1_i32
// CHECK-NEXT:     %[[LAST_I:.*]] = arith.minsi %arg0, %[[EDGE_I]]
// CHECK-NEXT:     %[[NEXT_J:.*]] = arith.addi %[[TJ]], %c-60_i64
// CHECK:          %[[EDGE_J:.*]] = arith.addi %[[NEXT_J]], %c1_i64
// CHECK-NEXT:     %[[LAST_J:.*]] = arith.maxsi %[[EDGE_J]], %c1_i64
// CHECK-NEXT:     acc.loop vector(%arg0 : i32) control(%[[I:arg[0-9]+]] : i32) = (%[[TI]] : i32) to (%[[LAST_I]] : i32) step (%c2_i32
// CHECK-NEXT:       acc.loop control(%[[J:arg[0-9]+]] : i64) = (%[[TJ]] : i64) to (%[[LAST_J]] : i64) step (%c-3_i64
// CHECK-NEXT:         call @use(%[[I]], %[[J]])
func.func @up_and_down(%n: i32, %m: i64) {
  %star = arith.constant -1 : i32
  %two = arith.constant 2 : i32
  %four = arith.constant 4 : i32
  %one = arith.constant 1 : i64
  %back = arith.constant -3 : i64
  acc.loop gang({static=%two : i32}) worker vector(%n : i32) tile({%four : i32, %star : i32})
      control(%i : i32, %j : i64) = (%two, %m : i32, i64) to (%n, %one : i32, i64) step (%two, %back : i32, i64) {
    func.call @use(%i, %j) : (i32, i64) -> ()
    acc.yield
  } attributes {inclusiveUpperbound = array<i1: true, true>, independent = #none}
  return
}

// A collapsed nest stays one tile loop. The sign of the step is tested when the program runs.
// CHECK-LABEL: func.func @collapsed(
// CHECK:      %[[SPAN:.*]] = arith.muli %arg2, %c4_i32
// CHECK-NEXT: acc.loop control(%[[TI:arg[0-9]+]] : i32, %[[J:arg[0-9]+]] : i64) = {{.*}} step (%[[SPAN]], %arg1 : i32, i64)
// CHECK-NEXT:   %[[NEXT:.*]] = arith.addi %[[TI]], %[[SPAN]]
// CHECK:        %[[DOWN:.*]] = arith.cmpi slt, %arg2, %c0_i32
// CHECK-NEXT:   %[[LOW:.*]] = arith.maxsi %arg0, %[[NEXT]]
// CHECK-NEXT:   %[[HIGH:.*]] = arith.minsi %arg0, %[[NEXT]]
// CHECK-NEXT:   %[[END:.*]] = arith.select %[[DOWN]], %[[LOW]], %[[HIGH]]
// CHECK-NEXT:   acc.loop worker([#acc.device_type<nvidia>]) control(%[[I:arg[0-9]+]] : i32) = (%[[TI]] : i32) to (%[[END]] : i32)
// CHECK-NEXT:     call @use(%[[I]], %[[J]])
// CHECK:        } attributes {independent
// CHECK:      } attributes {collapse = [2], {{.*}}note}
func.func @collapsed(%n: i32, %m: i64, %step: i32) {
  %four = arith.constant 4 : i32
  acc.loop worker([#acc.device_type<nvidia>]) tile({%four : i32})
      control(%i : i32, %j : i64) = (%four, %m : i32, i64) to (%n, %m : i32, i64) step (%step, %m : i32, i64) {
    func.call @use(%i, %j) : (i32, i64) -> ()
    acc.yield
  } attributes {collapse = [2], collapseDeviceType = #none, independent = #none, note}
  return
}

// The tile after the last would start at 141, which is no i8. The body has branches.
// CHECK-LABEL: func.func @narrow(
// CHECK:      acc.loop control(%{{.*}} : i64) = (%c1_i64 : i64) to (%c125_i64 : i64) step (%c20_i64 : i64)
// CHECK:        acc.loop control(%[[WIDE:arg[0-9]+]] : i64)
// CHECK-NEXT:     %[[I:.*]] = arith.trunci %[[WIDE]] : i64 to i8
// CHECK:          cf.cond_br
// CHECK:          fir.store %[[I]]
func.func @narrow(%p: !fir.ref<i8>, %go: i1) {
  %star = arith.constant -1 : i32
  %one = arith.constant 1 : i8
  %last = arith.constant 125 : i8
  acc.loop tile({%star : i32}) control(%i : i8) = (%one : i8) to (%last : i8) step (%one : i8) {
    cf.cond_br %go, ^store, ^end
  ^store:
    fir.store %i to %p : !fir.ref<i8>
    cf.br ^end
  ^end:
    acc.yield
  } attributes {inclusiveUpperbound = array<i1: true>, independent = #none}
  return
}

// CHECK-LABEL: func.func @declined(
// CHECK-COUNT-4: acc.loop tile(
// CHECK-NOT:   acc.loop
// CHECK:       return
func.func @declined(%n: i32, %wide: i64) {
  %zero = arith.constant 0 : i32
  // expected-warning @below {{not tiled: tile size type (i64) is wider than loop IV type (i32)}}
  acc.loop tile({%wide : i64}) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {independent = #none}
  // expected-warning @below {{not tiled: a tile cannot have the size 0}}
  acc.loop tile({%zero : i32}) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {independent = #none}
  // expected-warning @below {{not tiled: it has 1 tile sizes, but 0 induction variables}}
  acc.loop tile({%n : i32}) {
    acc.yield
  } attributes {independent = #none, unstructured}
  // expected-remark @below {{its 'tile' clause is only for some types of device}}
  acc.loop tile({%n : i32} [#acc.device_type<nvidia>]) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {independent = #none}
  return
}

// The tile loop stands for the original, so its variable keeps the original's location.
// RUN: fir-opt-py %s --acc-loop-tiling --mlir-print-op-generic --mlir-print-debuginfo \
// RUN:   --mlir-print-local-scope 2>/dev/null | FileCheck %s --check-prefix=LOCATION
// LOCATION-LABEL: sym_name = "located"
// LOCATION:       ^bb0(%{{.*}}: i32 loc("variable")):
// LOCATION:       ^bb0(%{{.*}}: i32 loc("loop")):
func.func @located(%n: i32) {
  acc.loop tile({%n : i32}) control(%i : i32 loc("variable")) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } attributes {independent = #none} loc("loop")
  return
}
