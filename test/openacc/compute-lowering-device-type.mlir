// RUN: fir-opt-py --acc-compute-lowering %s | FileCheck %s --check-prefixes=CHECK,ANY
// RUN: fir-opt-py --acc-compute-lowering=device-type=nvidia %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,NVIDIA
// RUN: fir-opt-py --pass-pipeline='builtin.module(func.func(acc-compute-lowering{device-type=radeon}))' %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RADEON
// RUN: not fir-opt-py --acc-compute-lowering=device-type=nvida %s 2>&1 | FileCheck %s --check-prefix=TYPO
// RUN: fir-opt-py --acc-compute-lowering=device-type=nvidia --remarks-filter-missed=. %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// REMARK: the general launch sizes are not used: the device has its own
// TYPO: 'nvida' is not one of none, star, default, host, multicore, nvidia, radeon

// `async` and `wait` are each chosen alone.
// CHECK-LABEL: @queues
// ANY: acc.kernel_environment async wait_devnum(%arg0 : i32) wait(%arg1 : i32) {
// NVIDIA: acc.kernel_environment async(%arg2 : i32) wait_devnum(%arg0 : i32) wait(%arg1 : i32) {
// RADEON: acc.kernel_environment async wait(%arg1, %arg2, %arg0 : i32, i32, i32) {
// CHECK: acc.kernel_environment wait {
func.func @queues(%a: i32, %b: i32, %c: i32) {
  acc.parallel async([#acc.device_type<none>], %c : i32 [#acc.device_type<nvidia>])
      wait({devnum: %a : i32, %b : i32}, {%b : i32, %c : i32} [#acc.device_type<radeon>],
           {%a : i32} [#acc.device_type<radeon>]) {
    acc.yield
  }
  acc.serial wait {
    acc.yield
  }
  return
}

// `*` stands for the devices that the directive does not name.
// CHECK-LABEL: @star
// ANY: acc.kernel_environment async(%arg1 : i32) {
// NVIDIA: acc.kernel_environment async(%arg0 : i32) wait(%arg1 : i32) {
// RADEON: acc.kernel_environment async(%arg1 : i32) {
func.func @star(%a: i32, %b: i32) {
  acc.kernels async(%a : i32, %b : i32 [#acc.device_type<star>])
      wait({%b : i32} [#acc.device_type<nvidia>]) {
    acc.terminator
  }
  return
}

// One size or level for the device hides all the general ones.
// CHECK-LABEL: @levels
// CHECK: acc.kernel_environment
// ANY-NEXT: par_dim<block_x>
// NVIDIA-NEXT: par_dim<thread_x>
// RADEON-NEXT: par_dim<block_x>
// CHECK-NEXT: acc.compute_region
// ANY: } {acc.par_dims = #acc<par_dims[block_x]>}
// NVIDIA: } {acc.par_dims = #acc<par_dims[thread_y]>}
// RADEON: } {acc.par_dims = #acc<par_dims[sequential]>}
func.func @levels(%n: index) {
  acc.parallel num_gangs({%n : index}) vector_length(%n : index [#acc.device_type<nvidia>]) {
    acc.loop gang worker([#acc.device_type<nvidia>])
        control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>], seq = [#acc.device_type<radeon>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @serial_but_for_one
// ANY: par_dim<sequential>
// NVIDIA: acc.par_width %arg0 par_dim(#acc.par_dim<block_x>)
// RADEON: par_dim<sequential>
func.func @serial_but_for_one(%n: index) {
  %one = arith.constant 1 : i32
  acc.parallel num_gangs({%one : i32}, {%n : index} [#acc.device_type<nvidia>])
      num_workers(%one : i32) vector_length(%one : i32) {
    acc.yield
  }
  return
}
