// RUN: fir-opt-py --acc-compute-lowering=gang-routines=true %s | FileCheck %s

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
