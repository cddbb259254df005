// RUN: fir-opt-py %s --acc-assign-parallel-dims | FileCheck %s
// RUN: fir-opt-py %s --acc-assign-parallel-dims --remarks-filter=assign -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK

// CHECK-LABEL: func @gangs_from_the_trip_count
// CHECK: arith.divsi %{{.*}}, %c128
// CHECK: %[[GANGS:.*]] = arith.minsi %{{.*}}, %c65535
// CHECK: acc.par_width %[[GANGS]] par_dim(#acc.par_dim<block_x>)
// CHECK: } {acc.par_dims = #acc<par_dims[block_x, thread_x]>}
func.func @gangs_from_the_trip_count(%m_host: index) {
  acc.compute_region ins(%m = %m_host)
      : (index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @only_gangs
// CHECK-NOT: thread_x
// CHECK: } {acc.par_dims = #acc<par_dims[block_x]>}
func.func @only_gangs() {
  %x_size = arith.constant 64 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%x = %x_width) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    } {acc.par_dims = #acc<par_dims[block_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// The second vector loop would be repeated by each worker.
// CHECK-LABEL: func @workers_and_lanes
// CHECK: acc.par_width %c15{{.*}} par_dim(#acc.par_dim<thread_y>)
// CHECK: acc.par_width %c64{{.*}} par_dim(#acc.par_dim<thread_x>)
// CHECK: par_dims[thread_x]
// CHECK: par_dims[thread_y]
// CHECK: par_dims[thread_y, thread_x]
// CHECK: par_dims[block_x]
func.func @workers_and_lanes() {
  %y_size = arith.constant 20 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 48 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%y = %y_width, %x = %x_width) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%k) = (%c0) to (%c8) step (%c1) {
      scf.parallel (%j) = (%c0) to (%c8) step (%c1) {
        scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
        }
      } {acc.par_dims = #acc<par_dims[thread_y]>}
      scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
      } {acc.par_dims = #acc<par_dims[thread_x]>}
    } {acc.par_dims = #acc<par_dims[block_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// REMARK-DAG: the threads of a gang do not share the loop: one iteration leaves 'total' for the next
// CHECK-LABEL: func @running_value
// CHECK: par_dims[sequential]
func.func @running_value() {
  acc.compute_region {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%j) = (%c0) to (%c8) step (%c1) {
      %total = fir.alloca i32 {bindc_name = "total"}
      scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
        %old = fir.load %total : !fir.ref<i32>
        fir.store %old to %total : !fir.ref<i32>
      } {acc.par_dims = #acc<par_dims[thread_x]>}
    } {acc.par_dims = #acc<par_dims[block_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// REMARK-DAG: one gang runs the region: one would not wait for another to write
// CHECK-LABEL: func @dependent_loops
// CHECK-COUNT-2: } {acc.par_dims = #acc<par_dims[thread_x]>}
func.func @dependent_loops(%a_host: !fir.ref<!fir.array<8xi32>>) {
  acc.compute_region ins(%a = %a_host)
      : (!fir.ref<!fir.array<8xi32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
      %own = fir.coordinate_of %a, %i : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
      fir.store %one to %own : !fir.ref<i32>
    }
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
      %first = fir.coordinate_of %a, %c0 : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
      %v = fir.load %first : !fir.ref<i32>
    }
  } <{origin = "acc.parallel"}>
  return
}
