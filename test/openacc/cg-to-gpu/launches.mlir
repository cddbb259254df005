// RUN: fir-opt-py %s --acc-cg-to-gpu=device-type=nvidia | FileCheck %s
// RUN: fir-opt-py %s --acc-cg-to-gpu=device-type=nvidia --remarks-filter=acc -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: not fir-opt-py %s --acc-cg-to-gpu=device-type=host 2>&1 | FileCheck %s --check-prefix=HOST
// RUN: not fir-opt-py %s --acc-cg-to-gpu=subgroup-size=24 2>&1 | FileCheck %s --check-prefix=SIZE
// HOST: only supports GPU device types, not 'host'
// SIZE: needs a power of two for 'subgroup-size', not 24

// REMARK: Generating NVIDIA GPU code with gridDim=(*)x1x1 blockDim=64x1x1
// CHECK-LABEL: func @positions
// CHECK: gpu.launch blocks(%[[GANG:[^,]*]], {{.*}} = %arg0, {{.*}} threads(%[[LANE:[^,]*]], {{.*}} = %c64,
// CHECK: %[[LANES:.*]] = gpu.block_dim x
// CHECK: scf.parallel (%[[I:.*]]) = (%[[LANE]]) to (%c8) step (%[[LANES]])
// CHECK-NEXT: memref.store %{{.*}}, %arg1[%[[GANG]], %[[I]]]
// CHECK-NOT: acc.par_width
func.func @positions(%n: index, %a_host: memref<?x8xi32>) {
  %bx_width = acc.par_width %n par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 64 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%a = %a_host)
      : (memref<?x8xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    scf.parallel (%g) = (%c0) to (%bx) step (%c1) {
      scf.parallel (%l) = (%c0) to (%x) step (%c1) {
        scf.parallel (%i) = (%l) to (%c8) step (%x) {
          memref.store %one, %a[%g, %i] : memref<?x8xi32>
        } {acc.par_dims = #acc<par_dims[sequential]>}
      } {acc.par_dims = #acc<par_dims[thread_x]>}
    } {acc.par_dims = #acc<par_dims[block_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// REMARK: Generating serial NVIDIA GPU code with gridDim=1x1x1 blockDim=1x1x1
// CHECK-LABEL: func @on_a_stream
// CHECK: gpu.launch async [%arg0] {{.*}} module(@kernels) function(@kernel)
func.func @on_a_stream(%n: !gpu.async.token) {
  %unknown = acc.par_width par_dim(#acc.par_dim<sequential>)
  acc.compute_region stream(%n : !gpu.async.token) launch(%w = %unknown) {
  } <{origin = "acc.serial", kernel_func_name = @kernel, kernel_module_name = @kernels}>
  return
}

// A thread's result of a dissolved loop is the start combined with its own iteration.
// CHECK-LABEL: func @loop_result
// CHECK: %[[OWN:.*]] = arith.muli %c1_i32, %c1_i32
// CHECK: gpu.all_reduce mul %[[OWN]]
func.func @loop_result(%r_host: memref<i32>) {
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%x = %x_width) ins(%r = %r_host)
      : (memref<i32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    %v = scf.parallel (%l) = (%c0) to (%x) step (%c1) init (%one) -> i32 {
      scf.reduce(%one : i32) {
        ^bb0(%p: i32, %q: i32):
        %m = arith.muli %p, %q : i32
        scf.reduce.return %m : i32
      }
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.reduction_accumulate %v to %r <mul> par_dims(#acc<par_dims[thread_x]>) : i32 -> memref<i32>
  } <{origin = "acc.parallel"}>
  return
}

// REMARK: Shuffle reduction is generated while adjusting the number of threads into groups of 32.
// CHECK-LABEL: func @rows_are_widened
// CHECK: gpu.launch {{.*}} threads({{.*}} = %c64, {{.*}} = %c3,
func.func @rows_are_widened(%r_host: memref<i32>) {
  %y_size = arith.constant 4 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 48 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%y = %y_width, %x = %x_width) ins(%r = %r_host)
      : (memref<i32>) {
    %one = arith.constant 1 : i32
    acc.reduction_accumulate %one to %r <add> par_dims(#acc<par_dims[thread_x]>) : i32 -> memref<i32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @rows_are_widened_at_run_time
// CHECK: %[[X:.*]] = arith.muli %{{.*}}, %c32
// CHECK: %[[Y:.*]] = arith.maxui
// CHECK: gpu.launch {{.*}} threads({{.*}} = %[[X]], {{.*}} = %[[Y]],
func.func @rows_are_widened_at_run_time(%n: index, %r_host: memref<i32>) {
  %y_width = acc.par_width %n par_dim(#acc.par_dim<thread_y>)
  acc.compute_region launch(%y = %y_width) ins(%r = %r_host)
      : (memref<i32>) {
    %one = arith.constant 1 : i32
    acc.reduction_accumulate %one to %r <add> par_dims(#acc<par_dims[thread_y]>) : i32 -> memref<i32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @workers_of_one_lane_stay
// CHECK: gpu.launch {{.*}} threads({{.*}} = %c1, {{.*}} = %c8,
func.func @workers_of_one_lane_stay(%r_host: memref<i32>) {
  %y_size = arith.constant 8 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  acc.compute_region launch(%y = %y_width) ins(%r = %r_host)
      : (memref<i32>) {
    %one = arith.constant 1 : i32
    acc.reduction_accumulate %one to %r <add> par_dims(#acc<par_dims[thread_y]>) : i32 -> memref<i32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: gpu.func @routine
// CHECK-NOT: gpu.launch
// CHECK: %[[LANE:.*]] = gpu.thread_id x
// CHECK: gpu.return %[[LANE]]
gpu.module @device {
  gpu.func @routine() -> index {
    %w = acc.par_width par_dim(#acc.par_dim<thread_x>)
    %r = acc.compute_region launch(%x = %w) -> index {
      %lane = gpu.thread_id x
      acc.yield %lane : index
    } <{origin = "acc.routine"}>
    gpu.return %r : index
  }
}
