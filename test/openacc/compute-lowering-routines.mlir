// RUN: fir-opt-py --acc-compute-lowering=gang-routines=true %s | FileCheck %s
// RUN: fir-opt-py --acc-compute-lowering %s | FileCheck %s --check-prefix=OFF
// OFF-NOT: acc.par_dims

acc.routine @of_gangs func(@gangs) gang(dim: 2 : i64)
acc.routine @of_lanes func(@lanes) vector

// CHECK-LABEL: func.func @gangs
// CHECK: scf.parallel
// CHECK: acc.par_dims = #acc<par_dims[block_x]>
// CHECK: scf.execute_region
// CHECK: acc.par_dims = #acc<par_dims[thread_x]>, acc.unstructured_independent_loop
func.func @gangs(%n: i32) attributes {acc.routine_info = #acc.routine_info<[@of_gangs]>} {
  acc.loop gang control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } independent
  acc.loop vector {
    acc.yield
  } independent attributes {unstructured}
  return
}

// CHECK-LABEL: func.func @lanes
// CHECK: scf.for
// CHECK-NOT: acc.par_dims
func.func @lanes(%n: i32) attributes {acc.routine_info = #acc.routine_info<[@of_lanes]>} {
  acc.loop vector control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
    acc.yield
  } independent
  return
}
