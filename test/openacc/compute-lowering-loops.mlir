// RUN: fir-opt-py --acc-compute-lowering %s | fir-opt-py | FileCheck %s
// What a lowered loop computes is tested in test_lowered_loops.py.

// CHECK-LABEL: @modes
func.func @modes(%n: index) {
  acc.parallel {
    // CHECK: scf.parallel (%{{[^,]*}}) =
    // CHECK: } {acc.par_dims = #acc<par_dims[block_x, thread_y, thread_x]>}
    acc.loop gang worker vector
        control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
    // CHECK: scf.parallel (%{{.*}}, %{{.*}}) =
    // CHECK: } {acc.collapse_count = 2 : i64}
    acc.loop
        control(%i : index, %j : index) = (%n, %n : index, index) to (%n, %n : index, index) step (%n, %n : index, index) {
      acc.yield
    } independent
    // CHECK: scf.for
    // CHECK-NEXT: } {acc.par_dims = #acc<par_dims[thread_y]>}
    acc.loop worker control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } auto_
    // CHECK: scf.for
    // CHECK-NOT: scf.for
    // CHECK: } {acc.collapse_count = 2 : i64, acc.par_dims = #acc<par_dims[sequential]>}
    acc.loop
        control(%i : index, %j : index) = (%n, %n : index, index) to (%n, %n : index, index) step (%n, %n : index, index) {
      acc.yield
    } seq
    // A loop from a recipe is marked already.
    // CHECK: scf.for
    // CHECK-NEXT: } {acc.par_dims = #acc<par_dims[sequential]>}
    acc.loop vector control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent attributes {acc.par_dims = #acc<par_dims[sequential]>}
    acc.yield
  }
  acc.serial {
    // CHECK: scf.for
    // CHECK-NEXT: } {acc.par_dims = #acc<par_dims[sequential]>}
    acc.loop gang control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
    acc.yield
  }
  return
}

// CHECK-LABEL: @gang_arguments
// CHECK: } {acc.chunk_size = #acc.chunk_size<3>, acc.par_dims = #acc<par_dims[block_z]>}
// CHECK: } {acc.chunk_size = #acc.chunk_size<-1>, acc.par_dims = #acc<par_dims[block_x]>}
func.func @gang_arguments(%n: index) {
  %three = arith.constant 3 : i32
  %star = arith.constant -1 : index
  acc.parallel {
    acc.loop gang({dim=%three : i32, static=%three : i32})
        control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
    acc.loop gang({static=%star : index})
        control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } auto_
    acc.yield
  }
  return
}

// CHECK-LABEL: @on_the_host
// CHECK: scf.for
// CHECK-NEXT: scf.for
// CHECK-NEXT: }
// CHECK-NEXT: } {llvm.loop_annotation = #{{[a-z_]+}}}
func.func @on_the_host(%n: index) {
  acc.loop gang
      control(%i : index, %j : index) = (%n, %n : index, index) to (%n, %n : index, index) step (%n, %n : index, index) {
    acc.yield
  } independent attributes {llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>}
  return
}

acc.routine @lanes func(@vector_routine) vector
acc.routine @alone func(@seq_routine) seq

// CHECK-LABEL: func.func @vector_routine
// CHECK: scf.parallel
// CHECK: par_dims[thread_x]
func.func @vector_routine(%n: index)
    attributes {acc.specialized_routine = #acc.specialized_routine<@lanes, <vector>, "f">} {
  acc.loop vector control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } independent
  return
}

// CHECK-LABEL: func.func @seq_routine
// CHECK: scf.for
// CHECK-NEXT: par_dims[sequential]
func.func @seq_routine(%n: index)
    attributes {acc.specialized_routine = #acc.specialized_routine<@alone, <seq>, "g">} {
  acc.loop vector control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } independent
  return
}

// CHECK-LABEL: @in_compute_regions
// CHECK: acc.compute_region ins
// CHECK-NEXT: arith.constant
// CHECK: scf.parallel
// CHECK: acc.compute_region launch
// CHECK: scf.for
// CHECK-NEXT: par_dims[sequential]
func.func @in_compute_regions(%m: index) {
  acc.compute_region ins(%n = %m) : (index) {
    acc.loop vector control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
  } <{origin = "acc.routine"}>
  %one = acc.par_width par_dim(#acc.par_dim<sequential>)
  acc.compute_region launch(%n = %one) {
    acc.loop vector control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
  } <{origin = "acc.routine"}>
  return
}

// CHECK-LABEL: @every_width_is_one
// CHECK: scf.for
// CHECK-NEXT: par_dims[sequential]
func.func @every_width_is_one() {
  %c1 = arith.constant 1 : index
  %bx = acc.par_width %c1 par_dim(#acc.par_dim<block_x>)
  %by = acc.par_width %c1 par_dim(#acc.par_dim<block_y>)
  %bz = acc.par_width %c1 par_dim(#acc.par_dim<block_z>)
  %tx = acc.par_width %c1 par_dim(#acc.par_dim<thread_x>)
  %ty = acc.par_width %c1 par_dim(#acc.par_dim<thread_y>)
  %tz = acc.par_width %c1 par_dim(#acc.par_dim<thread_z>)
  acc.compute_region launch(%n = %bx, %b = %by, %c = %bz, %d = %tx, %e = %ty, %f = %tz) {
    acc.loop vector control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
  } <{origin = "acc.routine"}>
  return
}

// CHECK-LABEL: @folded
// CHECK: scf.for %[[TRIP:.*]] = %c0 to %c4 step %c1 {
// CHECK-NEXT: %[[SCALED:.*]] = arith.muli %[[TRIP]], %c-2 overflow<nsw>
// CHECK-NEXT: %[[I:.*]] = arith.addi %[[SCALED]], %c7 overflow<nsw>
// CHECK-NEXT: %[[NARROW:.*]] = arith.index_cast %[[I]] : index to i16
// CHECK-NEXT: memref.store %[[NARROW]]
// CHECK: %[[N:.*]] = arith.index_cast %arg1
// CHECK-NEXT: scf.for %{{.*}} = %c0 to %[[N]] step %c1 {
// CHECK-NEXT: }
func.func @folded(%a: memref<i16>, %n: i16) {
  %seven = arith.constant 7 : i16
  %one = arith.constant 1 : i16
  %down = arith.constant -2 : i16
  acc.loop control(%i : i16) = (%seven : i16) to (%one : i16) step (%down : i16) {
    memref.store %i, %a[] : memref<i16>
    acc.yield
  } inclusiveUpperbound(array<i1: true>) independent
  acc.loop control(%i : i16) = (%one : i16) to (%n : i16) step (%one : i16) {
    acc.yield
  } inclusiveUpperbound(array<i1: true>) independent
  return
}

// CHECK-LABEL: @unsigned
// CHECK: fir.convert %arg0 : (ui32) -> index
// CHECK: scf.for
// CHECK: fir.convert %{{.*}} : (index) -> ui32
func.func @unsigned(%n: ui32, %a: !fir.ref<ui32>) {
  acc.loop control(%i : ui32) = (%n : ui32) to (%n : ui32) step (%n : ui32) {
    fir.store %i to %a : !fir.ref<ui32>
    acc.yield
  } seq
  return
}

// CHECK-LABEL: @body_with_branches
// CHECK: scf.for
// CHECK: scf.execute_region {
// CHECK: cf.cond_br
// CHECK: fir.unreachable
// CHECK: scf.yield
func.func @body_with_branches(%n: index, %c: i1) {
  acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    cf.cond_br %c, ^stop, ^next
  ^stop:
    fir.unreachable
  ^next:
    acc.yield
  } seq
  return
}

// CHECK-LABEL: @early_return
// CHECK: %[[LEFT:.*]] = scf.execute_region -> i1 {
// CHECK: scf.yield %true
// CHECK: scf.yield %arg0
// CHECK-NEXT: }{{$}}
// CHECK-NEXT: return %[[LEFT]]
func.func @early_return(%c: i1) -> i1 {
  %true = arith.constant true
  %left = acc.loop {
    cf.cond_br %c, ^leave, ^done
  ^leave:
    acc.yield %true : i1
  ^done:
    acc.yield %c : i1
  }(i1) independent unstructured
  return %left : i1
}

// CHECK-LABEL: @without_control
// CHECK: scf.execute_region {
// CHECK-NEXT: fir.do_loop
// CHECK: } {acc.unstructured_independent_loop}
// CHECK: scf.execute_region
// CHECK-NOT: acc.unstructured_independent_loop
func.func @without_control(%n: index) {
  acc.parallel {
    acc.loop gang {
      fir.do_loop %i = %n to %n step %n {
      }
      acc.yield
    } independent
    acc.loop {
      acc.yield
    } auto_ unstructured
    acc.yield
  }
  return
}
