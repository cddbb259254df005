// RUN: fir-opt-py %s --acc-place-private-storage | FileCheck %s
// RUN: fir-opt-py %s --acc-place-private-storage --acc-cg-to-gpu=max-thread-private-stack=4096 --acc-outline-kernels --acc-gpu-to-fir -o %t
// RUN: FileCheck %s --check-prefix=FIR < %t && not grep memref %t

// A gang takes 32 x 40,000 bytes and a little more, so 209 gangs fit in 256 MB.
// CHECK-LABEL: func @each_kind
// CHECK: acc.privatize par_dims(#acc<par_dims[block_x]>) {{.*}}memref<4xi64>
// CHECK: acc.privatize par_dims(#acc<par_dims[block_x, thread_x]>) {{.*}}memref<5000xi64>
// CHECK: acc.par_width %c209
// CHECK: fir.alloca i32
// FIR: %[[SIZE:.*]] = arith.constant 267520000 : i64
// FIR: acc.map_info {{.*}} size(%[[SIZE]] : i64) {{.*}} mapFlags(private)
// FIR: gpu.launch_func @acc_gpu_module::@each_kind_{{[0-9]+}}_gpu
// FIR: fir.global internal {{.*}} data_attr = #cuf.cuda<shared>} : !fir.array<4xi64>
func.func @each_kind() {
  %bx_size = arith.constant 1000 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) {
    %shared = fir.alloca !fir.array<8xi32> {acc.par_dims = #acc<par_dims[block_x]>}
    %large = fir.alloca !fir.array<10000xi32>
    %small = fir.alloca i32
  } <{origin = "acc.parallel"}>
  return
}
