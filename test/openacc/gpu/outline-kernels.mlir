// RUN: fir-opt-py %s --acc-cg-to-gpu --acc-outline-kernels | FileCheck %s

// CHECK: gpu.launch_func {{.*}}args(%{{.*}} : i32, %{{.*}} : !fir.ref<i32>, %{{.*}} : !fir.ref<i8>, {{.*}} : i64, %{{.*}} : i1)
// CHECK: gpu.func @arguments_{{[0-9]+}}_gpu(%{{.*}}: i32, %{{.*}}: !fir.ref<i32> {fir.target},
// CHECK-SAME: known_block_size = array<i32: 32, 1, 1>
// CHECK: fir.absent
// CHECK: func.func private @routine
func.func @arguments(%v_host: i32, %s_host: !fir.ref<i32>, %a_host: !fir.box<!fir.array<?xi32>>) {
  %target = fir.declare %s_host {fortran_attrs = #fir.var_attrs<target>, uniq_name = "s"} : (!fir.ref<i32>) -> !fir.ref<i32>
  %optional = fir.declare %a_host {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "a"} : (!fir.box<!fir.array<?xi32>>) -> !fir.box<!fir.array<?xi32>>
  %lanes = arith.constant 32 : index
  %width = acc.par_width %lanes par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%x = %width) ins(%v = %v_host, %s = %target, %a = %optional) : (i32, !fir.ref<i32>, !fir.box<!fir.array<?xi32>>) {
    fir.store %v to %s : !fir.ref<i32>
    fir.call @routine(%a) : (!fir.box<!fir.array<?xi32>>) -> ()
  } <{origin = "acc.parallel"}>
  return
}
func.func private @routine(!fir.box<!fir.array<?xi32>>)
