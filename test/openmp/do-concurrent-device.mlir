// RUN: fir-opt-py --omp-do-concurrent-conversion=map-to=device --split-input-file \
// RUN:   --verify-diagnostics %s | FileCheck %s

!vector = !fir.array<?xf32>

// CHECK-LABEL: func @arrays(
// CHECK: %[[BOUNDS:.*]] = omp.map.bounds {{.*}} extent(%[[N:[^ ]*]] : index) stride(%c1{{.*}} : index) start_idx(%[[LOW:[^ ]*]] : index)
// CHECK: omp.map.info var_ptr({{.*}}, f32) map_clauses(implicit, tofrom) capture(ByRef) bounds(%[[BOUNDS]]) {{.*}}"a"
// CHECK: omp.map.info var_ptr({{.*}} : !fir.ref<!fir.box<!fir.array<?xf32>>>{{.*}} bounds({{.*}}"b"
// CHECK: omp.map.info {{.*}}ByCopy{{.*}}"a.start_idx.dim0"
// CHECK: omp.map.info {{.*}}ByCopy{{.*}}"a.extent.dim0"
// CHECK: omp.target host_eval(%[[LOW]] -> %[[FROM:[^,]*]], %[[N]] -> %[[TO:[^,]*]],
// CHECK: %[[SHAPE:.*]] = fir.shape_shift
// CHECK: %[[A:.*]]:2 = hlfir.declare %{{.*}}(%[[SHAPE]]) {uniq_name = "a"}
// CHECK: %[[SLOT:.*]]:2 = hlfir.declare %{{.*}} {uniq_name = "b"}
// CHECK: %[[B:.*]] = fir.load %[[SLOT]]#0
// CHECK: %[[REBUILT:.*]] = fir.shape_shift
// CHECK: omp.teams
// CHECK-NEXT: omp.parallel
// CHECK-NEXT: omp.distribute
// CHECK-NEXT: omp.wsloop
// CHECK-NEXT: omp.loop_nest ({{.*}}) : index = (%[[FROM]]) to (%[[TO]])
// CHECK: fir.embox %[[A]]#1(%[[REBUILT]])
// CHECK: fir.call @use(%[[A]]#0, %{{.*}}, %[[B]])
// CHECK-COUNT-3: } {omp.composite}
func.func @arrays(%low: index, %n: index, %step: index, %data: !fir.ref<!vector>, %box: !fir.box<!vector>) {
  %shape = fir.shape_shift %low, %n : (index, index) -> !fir.shapeshift<1>
  %a:2 = hlfir.declare %data(%shape) {uniq_name = "a"} : (!fir.ref<!vector>, !fir.shapeshift<1>) -> (!fir.box<!vector>, !fir.ref<!vector>)
  %shift = fir.shift %low : (index) -> !fir.shift<1>
  %b:2 = hlfir.declare %box(%shift) {uniq_name = "b"} : (!fir.box<!vector>, !fir.shift<1>) -> (!fir.box<!vector>, !fir.box<!vector>)
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%low) to (%n) step (%step) {
      %whole = fir.embox %a#1(%shape) : (!fir.ref<!vector>, !fir.shapeshift<1>) -> !fir.box<!vector>
      %used = fir.call @use(%a#0, %b#1, %b#0) proc_attrs<pure> : (!fir.box<!vector>, !fir.box<!vector>, !fir.box<!vector>) -> i1
    }
  }
  return
}

// -----

fir.local {type = local} @own : f32
fir.declare_reduction @add : i32 init {
^bb0(%mold: i32):
  fir.yield(%mold : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  fir.yield(%a : i32)
}

!c_ptr = !fir.type<_QM__fortran_builtinsT__builtin_c_ptr{__address:i64}>

// CHECK-LABEL: func @scalars(
// CHECK-DAG: var_ptr({{.*}}, i64) map_clauses(implicit, tofrom) capture(ByRef)
// CHECK-DAG: var_ptr({{.*}}, i16) map_clauses(implicit) capture(ByCopy)
// CHECK-DAG: var_ptr({{.*}}, complex<f64>) map_clauses(implicit, to) capture(ByRef)
// CHECK-DAG: var_ptr({{.*}}c_ptr{{.*}}) map_clauses(implicit) capture(ByRef)
// CHECK-DAG: var_ptr({{.*}}, i32) map_clauses(implicit, tofrom) capture(ByRef)
// CHECK: omp.teams reduction(@add.omp %{{.*}} -> %[[TEAM:.*]] : !fir.ref<i32>)
// CHECK-NEXT: omp.parallel private(@own.omp
// CHECK: omp.wsloop reduction(@add.omp %[[TEAM]] ->
func.func @scalars(%n: index, %c: i1, %found: !fir.ref<i64>, %in: !fir.ref<i16>,
    %wide: !fir.ref<complex<f64>>, %pointer: !fir.ref<!c_ptr>, %t: !fir.ref<f32>, %sum: !fir.ref<i32>) {
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) local(@own %t -> %own : !fir.ref<f32>)
        reduce(@add #fir.reduce_attr<add> %sum -> %part : !fir.ref<i32>) {
      fir.if %c {
        %where = fir.convert %i : (index) -> i64
        fir.store %where to %found : !fir.ref<i64>
        %1 = fir.load %in : !fir.ref<i16>
        %0 = fir.call @pure(%wide, %pointer) proc_attrs<pure> : (!fir.ref<complex<f64>>, !fir.ref<!c_ptr>) -> f32
      }
    }
  }
  return
}

// -----

!text = !fir.char<1,?>

// CHECK-LABEL: func @characters(
// CHECK: %[[BOUNDS:.*]] = omp.map.bounds {{.*}} extent(%arg1 : index)
// CHECK: var_ptr({{.*}}, !fir.char<1,?>) map_clauses(implicit, tofrom) capture(ByRef) bounds(%[[BOUNDS]])
// CHECK: omp.target
// CHECK-NEXT: %[[LENGTH:.*]] = fir.load
// CHECK: %[[WORD:.*]]:2 = hlfir.declare %{{.*}} typeparams %[[LENGTH]]
// CHECK: fir.call @use(%[[WORD]]#0, %arg{{[0-9]+}})
func.func @characters(%n: index, %length: index, %data: !fir.ref<!text>, %bare: !fir.ref<!fir.array<4xi32>>) {
  %word:2 = hlfir.declare %data typeparams %length {uniq_name = "word"} : (!fir.ref<!text>, index) -> (!fir.boxchar<1>, !fir.ref<!text>)
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      %used = fir.call @use(%word#0, %bare) proc_attrs<pure> : (!fir.boxchar<1>, !fir.ref<!fir.array<4xi32>>) -> i1
    }
  }
  return
}

// -----

// CHECK-LABEL: func @in_device_module(
// CHECK: omp.target map_entries(
// CHECK: omp.loop_nest ({{.*}}) : index = (%{{[0-9]+}})
// CHECK-LABEL: func @in_target(
// CHECK: omp.target
// CHECK-NEXT: arith.constant
// CHECK-NEXT: omp.parallel {
module attributes {omp.is_target_device = true} {
  func.func @in_device_module(%n: index) {
    fir.do_concurrent {
      fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      }
    }
    return
  }
  func.func @in_target() {
    omp.target {
      %n = arith.constant 1 : index
      fir.do_concurrent {
        fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
        }
      }
      omp.terminator
    }
    return
  }
}

// -----

!vector = !fir.array<?xf32>

// CHECK-LABEL: func @declined(
// CHECK-NOT: omp.
func.func @declined(%n: index, %x: !fir.ref<f32>, %data: !fir.ref<!vector>, %given: !fir.shape<1>) {
  %maybe:2 = hlfir.declare %x {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "_QFfEmaybe"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<f32>)
  // expected-warning@+1 {{stays serial: 'maybe' is optional, and cannot be mapped if absent}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      %0 = fir.is_present %maybe#0 : (!fir.ref<f32>) -> i1
    }
  }
  %star = fir.assumed_size_extent : index
  %shape = fir.shape %star : (index) -> !fir.shape<1>
  %open:2 = hlfir.declare %data(%shape) {uniq_name = "_QFfEopen"} : (!fir.ref<!vector>, !fir.shape<1>) -> (!fir.box<!vector>, !fir.ref<!vector>)
  // expected-warning@+1 {{stays serial: the size of 'open' is not known}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      %0 = hlfir.designate %open#0 (%i) : (!fir.box<!vector>, index) -> !fir.ref<f32>
    }
  }
  // expected-warning@+1 {{stays serial: a value of type '!fir.shape<1>' cannot be mapped}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      %used = fir.call @use(%given) proc_attrs<pure> : (!fir.shape<1>) -> i1
    }
  }
  return
}

// -----

!int = !fir.ref<i32>

// A local variable that only some iterations write comes back if later code may read it.
// CHECK-LABEL: func @read_afterwards(
// CHECK:       map_clauses(implicit) capture(ByCopy) {{.*}}"renewed"
// CHECK-NEXT:  map_clauses(implicit, tofrom) capture(ByRef) {{.*}}"read"
// CHECK-NEXT:  map_clauses(implicit, tofrom) capture(ByRef) {{.*}}"pointed_to"
func.func @read_afterwards(%n: index, %c: i1, %x: i32) {
  %0 = fir.alloca i32
  %renewed:2 = hlfir.declare %0 {uniq_name = "renewed"} : (!int) -> (!int, !int)
  %1 = fir.alloca i32
  %read:2 = hlfir.declare %1 {uniq_name = "read"} : (!int) -> (!int, !int)
  %2 = fir.alloca i32
  %pointed_to:2 = hlfir.declare %2 {fortran_attrs = #fir.var_attrs<target>, uniq_name = "pointed_to"} : (!int) -> (!int, !int)
  %pointer = fir.embox %pointed_to#0 : (!int) -> !fir.box<!fir.ptr<i32>>
  fir.store %x to %read#0 : !int
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      fir.if %c {
        fir.store %x to %renewed#0 : !int
        fir.store %x to %read#0 : !int
        fir.store %x to %pointed_to#0 : !int
      }
    }
  }
  hlfir.assign %x to %renewed#0 : i32, !int
  fir.call @show(%renewed#0, %read#0) : (!int, !int) -> ()
  return
}

// -----

!words = !fir.box<!fir.array<?x!fir.char<1,4>>>
!cells = !fir.box<!fir.heap<!fir.array<?x!fir.type<cell{count:i32}>>>>
!row = !fir.ref<!fir.array<4xf32>>

// CHECK-LABEL: func @other_arrays(
// CHECK-DAG:   omp.map.info {{.*}}char<1,4>{{.*}} bounds({{.*}}"words"
// CHECK-DAG:   omp.map.info {{.*}}cell{{.*}} bounds({{.*}}"cells"
// CHECK:       omp.target
// CHECK:       %[[SHAPE:.*]] = fir.shape %
// CHECK-NEXT:  hlfir.declare %{{.*}}(%[[SHAPE]]) {uniq_name = "row"}
func.func @other_arrays(%n: index, %0: !words, %1: !fir.ref<!cells>, %2: !row) {
  %words:2 = hlfir.declare %0 {uniq_name = "words"} : (!words) -> (!words, !words)
  %cells:2 = hlfir.declare %1 {uniq_name = "cells"} : (!fir.ref<!cells>) -> (!fir.ref<!cells>, !fir.ref<!cells>)
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %row:2 = hlfir.declare %2(%shape) {uniq_name = "row"} : (!row, !fir.shape<1>) -> (!row, !row)
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      %used = fir.call @use(%words#0, %cells#0, %row#0) proc_attrs<pure> : (!words, !fir.ref<!cells>, !row) -> i1
    }
  }
  return
}
