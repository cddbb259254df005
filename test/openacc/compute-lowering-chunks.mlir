// RUN: fir-opt-py --acc-compute-lowering=gang-routines=true --split-input-file %s | FileCheck %s

// CHECK: scf.parallel
// CHECK: arith.minsi
// CHECK: scf.parallel
// CHECK: } {acc.par_dims = #acc<par_dims[thread_x]>}
// CHECK: } {acc.chunk_size = {{.*}}1{{.*}}, acc.par_dims = #acc<par_dims[block_x]>}
func.func @variable_size(%size: i32, %n: i32) {
  %one = arith.constant 1 : i32
  acc.parallel {
    acc.loop gang({static=%size : i32}) vector control(%i : i32) = (%one : i32) to (%n : i32) step (%one : i32) {
      fir.call @visit(%i) : (i32) -> ()
      acc.yield
    } independent
    acc.yield
  }
  return
}

// -----

// Both loops get one schedule.
// CHECK-LABEL: @with_jump
// CHECK-COUNT-2: acc.chunk_size = #acc.chunk_size<1>
func.func @with_jump(%size: i32) {
  acc.parallel {
    acc.loop gang({static=%size : i32}) {
      acc.yield
    } independent unstructured
    acc.loop gang({static=%size : i32}) control(%i : i32) = (%size : i32) to (%size : i32) step (%size : i32) {
      acc.yield
    } independent
    acc.yield
  }
  return
}
