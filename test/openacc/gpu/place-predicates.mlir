// RUN: fir-opt-py %s --acc-place-predicates | FileCheck %s

// Every thread sets its own scalar. The first makes both updates, and hands on what it loads between.
// CHECK-LABEL: func @side_effects
// CHECK: %[[OWN:.*]] = fir.alloca i32{{$}}
// CHECK-NEXT: fir.store %{{.*}} to %[[OWN]]
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: %[[SLOT:.*]] = fir.alloca i32 {acc.par_dims = #acc<par_dims[block_x]>}
// CHECK-NEXT: acc.predicate_region
// CHECK: fir.store %{{.*}} to %[[SLOT]]
// CHECK-NEXT: } {acc.active_par_dims = #acc<active_par_dims[block_x]>}
// CHECK-NEXT: %[[VALUE:.*]] = fir.load %[[SLOT]]
// CHECK: scf.parallel
// CHECK: fir.store %[[VALUE]]
func.func @side_effects(%s_host: !fir.ref<i32>, %a_host: !fir.ref<!fir.array<8xi32>>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%s = %s_host, %a = %a_host)
      : (!fir.ref<i32>, !fir.ref<!fir.array<8xi32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %own = fir.alloca i32
    fir.store %one to %own : !fir.ref<i32>
    fir.store %one to %s : !fir.ref<i32>
    %v = fir.load %s : !fir.ref<i32>
    fir.store %v to %s : !fir.ref<i32>
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
      %element = fir.coordinate_of %a, %i : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
      fir.store %v to %element : !fir.ref<i32>
    } {acc.par_dims = #acc<par_dims[thread_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @array_of_the_gang
// CHECK: fir.alloca !fir.array<8xi32> {acc.par_dims = #acc<par_dims[block_x]>}
// CHECK: } {acc.par_dims = #acc<par_dims[thread_x]>}
// CHECK-NEXT: gpu.barrier
// CHECK-NOT: acc.predicate_region
// CHECK: fir.load
func.func @array_of_the_gang() {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %stage = fir.alloca !fir.array<8xi32>
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
      %element = fir.coordinate_of %stage, %i : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
      fir.store %one to %element : !fir.ref<i32>
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    %first = fir.coordinate_of %stage, %c0 : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
    %v = fir.load %first : !fir.ref<i32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @size_from_the_host
// CHECK: arith.addi
// CHECK-NEXT: acc.compute_region
// CHECK: %[[HEAP:.*]] = fir.allocmem !fir.array<?xi32>, %arg
// CHECK: fir.freemem %[[HEAP]]
func.func @size_from_the_host(%m_host: index) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  acc.compute_region launch(%bx = %bx_width) ins(%m = %m_host)
      : (index) {
    %size = arith.addi %m, %m : index
    %work = fir.alloca !fir.array<?xi32>, %size
  } <{origin = "acc.parallel"}>
  return
}
