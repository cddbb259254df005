// RUN: fir-opt-py %s --acc-partition-loops | FileCheck %s

// CHECK-LABEL: func @gangs_and_lanes
// CHECK: scf.parallel (%[[GANG:.*]]) = ({{.*}}) to (%[[GANGS:[^)]*]])
// CHECK: scf.parallel (%[[LANE:.*]]) = ({{.*}}) to (%[[LANES:[^)]*]])
// CHECK: %[[BEFORE:.*]] = arith.muli %[[GANG]], %[[LANES]]
// CHECK: %[[FIRST:.*]] = arith.addi %[[BEFORE]], %[[LANE]]
// CHECK: %[[STRIDE:.*]] = arith.muli %[[GANGS]], %[[LANES]]
// CHECK: scf.parallel (%{{.*}}) = (%[[FIRST]]) to (%c8) step (%[[STRIDE]])
// CHECK: par_dims[sequential]
func.func @gangs_and_lanes() {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    } {acc.par_dims = #acc<par_dims[block_x, thread_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @chunks
// CHECK-COUNT-2: scf.parallel
// CHECK: arith.divsi %{{.*}}, %c3
// CHECK: arith.remsi %{{.*}}, %c3
// CHECK-NOT: chunk_size
func.func @chunks() {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  acc.compute_region launch(%bx = %bx_width) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    } {acc.par_dims = #acc<par_dims[block_x]>, acc.chunk_size = #acc.chunk_size<3>}
  } <{origin = "acc.parallel"}>
  return
}
