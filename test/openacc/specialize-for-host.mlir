// RUN: fir-opt-py %s --acc-specialize-for-host --split-input-file --verify-diagnostics \
// RUN:   --remarks-filter-missed=acc-specialize-for-host | FileCheck %s --check-prefixes=CHECK,ORPHANS
// RUN: fir-opt-py %s --acc-specialize-for-host=enable-host-fallback=true --split-input-file \
// RUN:   --verify-diagnostics --remarks-filter-missed=acc-specialize-for-host \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ALL

!int = !fir.ref<i32>
#none = [#acc.device_type<none>]
acc.private.recipe @own : !int init {
^bb0(%original: !int):
  acc.yield %original : !int
}

// CHECK-LABEL: func.func @upwards(
// CHECK:      %[[N:.*]] = arith.index_cast %arg1
// CHECK-NEXT: %[[END:.*]] = arith.addi %[[N]], %c1 overflow<nsw>
// CHECK-NEXT: scf.for %[[I:.*]] = %c2 to %[[END]] step %c2 {
// CHECK-NEXT:   scf.for %{{.*}} = %c1 to %arg2 step %c1 {
// CHECK-NEXT:     %[[NARROW:.*]] = arith.index_cast %[[I]]
// CHECK-NEXT:     fir.store %[[NARROW]] to %arg0
func.func @upwards(%x: !int, %n: i32, %m: index) {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : i32
  // expected-warning @below {{has no copy of an unnamed variable; run 'acc-recipe-materialization' first}}
  %own = acc.private varPtr(%x : !int) recipe(@own) -> !int
  acc.loop private(%own : !int) control(%i : i32, %j : index) = (%two, %one : i32, index) to (%n, %m : i32, index) step (%two, %one : i32, index) {
    fir.store %i to %own : !int
    acc.yield
  } attributes {inclusiveUpperbound = array<i1: true, false>, seq = #none}
  return
}

// 9, 6 and 3.
// CHECK-LABEL: func.func @downwards(
// CHECK:      scf.for %[[TRIP:.*]] = %c0 to %c3 step %c1 {
// CHECK-NEXT:   %[[OFFSET:.*]] = arith.muli %[[TRIP]], %c-3
// CHECK-NEXT:   arith.addi %[[OFFSET]], %c9
func.func @downwards(%x: !int) {
  %nine = arith.constant 9 : i32
  %one = arith.constant 1 : i32
  %back = arith.constant -3 : i32
  acc.loop control(%i : i32) = (%nine : i32) to (%one : i32) step (%back : i32) {
    fir.store %i to %x : !int
    acc.yield
  } attributes {inclusiveUpperbound = array<i1: true>, seq = #none}
  return
}

// The way out is not the last block; and a loop may have none.
// CHECK-LABEL: func.func @unstructured(
// CHECK-NEXT: scf.execute_region {
// CHECK:        scf.yield
// CHECK:        fir.store
// CHECK:      scf.execute_region {
// CHECK:        fir.unreachable
func.func @unstructured(%x: !int, %v: i32, %go: i1) {
  acc.loop {
    cf.cond_br %go, ^end, ^store
  ^end:
    acc.yield
  ^store:
    fir.store %v to %x : !int
    cf.br ^end
  } attributes {seq = #none, unstructured}
  acc.loop {
    fir.unreachable
  } attributes {seq = #none, unstructured}
  return
}

// CHECK-LABEL: func.func @inner_yield(
// CHECK-NEXT: scf.execute_region {
// CHECK-NEXT:   scf.if %arg2 {
// CHECK-NEXT:     fir.store
func.func @inner_yield(%x: !int, %v: i32, %go: i1) {
  acc.loop {
    scf.if %go {
      fir.store %v to %x : !int
    }
    acc.yield
  } attributes {seq = #none, unstructured}
  return
}

// The distance between these bounds may not fit in an index.
// CHECK-LABEL: func.func @wide(
// CHECK:      arith.divui
// CHECK:      %[[COUNT:.*]] = arith.select %{{.*}}, %c0,
// CHECK-NEXT: scf.for %{{.*}} = %c0 to %[[COUNT]]
func.func @wide(%x: !fir.ref<i64>, %first: i64, %last: i64, %step: i64) {
  acc.loop control(%i : i64) = (%first : i64) to (%last : i64) step (%step : i64) {
    fir.store %i to %x : !fir.ref<i64>
    acc.yield
  } attributes {inclusiveUpperbound = array<i1: true>, seq = #none}
  return
}

// CHECK-LABEL: func.func @empty_body(
// ORPHANS-NEXT: acc.serial
// ALL-NEXT:     return
func.func @empty_body() {
  acc.serial {}
  return
}

// CHECK-LABEL: func.func @atomics(
// CHECK-NEXT: %[[OLD:.*]] = fir.load %arg0
// CHECK-NEXT: %[[SQUARE:.*]] = arith.muli %arg2, %arg2
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[OLD]], %[[SQUARE]]
// CHECK-NEXT: fir.store %[[SUM]] to %arg0
// CHECK-NEXT: %[[READ:.*]] = fir.load %arg0
// CHECK-NEXT: %[[REAL:.*]] = fir.convert %[[READ]] : (i32) -> f32
// CHECK-NEXT: fir.store %[[REAL]] to %arg1
func.func @atomics(%x: !int, %y: !fir.ref<f32>, %v: i32) {
  acc.atomic.update %x : !int {
  ^bb0(%old: i32):
    %square = arith.muli %v, %v : i32
    %sum = arith.addi %old, %square : i32
    acc.yield %sum : i32
  }
  acc.atomic.read %y = %x : !fir.ref<f32>, !int, i32
  return
}

// CHECK-LABEL: func.func @swap(
// CHECK-NEXT: %[[OLD:.*]] = fir.load %arg0
// CHECK-NEXT: fir.store %[[OLD]] to %arg1
// CHECK-NEXT: fir.store %arg2 to %arg0
func.func @swap(%x: !int, %old: !int, %v: i32) {
  acc.atomic.capture {
    acc.atomic.read %old = %x : !int, !int, i32
    acc.atomic.write %x = %v : !int, i32
  }
  return
}

// CHECK-LABEL: func.func @data_with_branches(
// ORPHANS:      acc.data
// ALL-NEXT:     scf.execute_region {
// CHECK:          fir.store %arg1 to %arg0
func.func @data_with_branches(%x: !int, %v: i32, %go: i1) {
  acc.data {
    cf.cond_br %go, ^store, ^end
  ^store:
    fir.store %v to %x : !int
    cf.br ^end
  ^end:
    acc.terminator
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}

// CHECK-LABEL: func.func @other_addresses(
// CHECK-NEXT: memref.copy %arg0, %arg1
// CHECK-NEXT: %[[A:.*]] = memref.load %arg0[]
// CHECK-NEXT: llvm.store %[[A]], %arg2
// CHECK-NEXT: %[[B:.*]] = llvm.load %arg2
// CHECK-NEXT: memref.store %[[B]], %arg1[]
func.func @other_addresses(%x: memref<i32>, %y: memref<i32>, %p: !llvm.ptr) {
  acc.atomic.read %y = %x : memref<i32>, memref<i32>, i32
  acc.atomic.read %p = %x : !llvm.ptr, memref<i32>, i32
  acc.atomic.read %y = %p : memref<i32>, !llvm.ptr, i32
  return
}

// CHECK-LABEL:  func.func @constructs(
// ORPHANS:        acc.private
// ORPHANS:        acc.loop
// ORPHANS-NEXT:   acc.atomic.write
// ORPHANS:        acc.declare_exit token
// ALL-NEXT:       scf.execute_region {
// ALL-NEXT:         cf.br
// ALL:              scf.execute_region {
// ALL-NEXT:           fir.store %arg1 to %arg0
// ALL-NOT:        acc.
// CHECK:          return
func.func @constructs(%x: !int, %v: i32) {
  %mapped = acc.create varPtr(%x : !int) -> !int
  %token = acc.declare_enter dataOperands(%mapped : !int)
  %own = acc.private varPtr(%x : !int) recipe(@own) -> !int {implicit = true}
  acc.parallel private(%own : !int) {
    cf.br ^next
  ^next:
    acc.loop {
      acc.atomic.write %own = %v : !int, i32
      acc.yield
    } attributes {seq = #none, unstructured}
    acc.yield
  }
  acc.wait
  acc.declare_exit token(%token) dataOperands(%mapped : !int)
  acc.declare_exit token(%token) dataOperands(%mapped : !int)
  acc.declare_exit dataOperands(%mapped : !int)
  acc.delete accPtr(%mapped : !int) {dataClause = #acc<data_clause acc_create>}
  return
}

// CHECK-LABEL: func.func @on_device(
// CHECK-NEXT: acc.atomic.write
acc.routine @routine func(@on_device) seq
// expected-remark @below {{left alone: this is the device's copy of a routine}}
func.func @on_device(%x: !int, %v: i32) attributes {acc.specialized_routine = #acc.specialized_routine<@routine, <seq>, "f">} {
  acc.atomic.write %x = %v : !int, i32
  return
}

// -----

func.func @array(%x: memref<4xi32>, %v: i32) {
  // expected-error @below {{not yet implemented: unsupported type for atomic write}}
  acc.atomic.write %x = %v : memref<4xi32>, i32
  return
}
