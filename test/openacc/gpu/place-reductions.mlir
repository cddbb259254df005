// RUN: fir-opt-py %s --acc-place-reductions | FileCheck %s

// CHECK-LABEL: func @gangs_and_lanes
// CHECK: fir.alloca i32 {{.*}}acc.partial_result
// CHECK: %[[TOTAL:.*]] = scf.execute_region
// CHECK: acc.reduction_accumulate {{.*}} <add> par_dims(#acc<par_dims[thread_x]>)
// CHECK: acc.atomic.update
// CHECK: arith.addi %{{.*}}, %[[TOTAL]]
func.func @gangs_and_lanes(%s_host: !fir.ref<i32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%s = %s_host)
      : (!fir.ref<i32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %own = acc.reduction_init %s <add> : !fir.ref<i32> {
      %copy = fir.alloca i32
      acc.yield %copy : !fir.ref<i32>
    }
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
      fir.store %one to %own : !fir.ref<i32>
    } {acc.par_dims = #acc<par_dims[block_x, thread_x]>}
    acc.reduction_combine_region %own into %s : !fir.ref<i32> {
      %part = fir.load %own : !fir.ref<i32>
      %old = fir.load %s : !fir.ref<i32>
      %new = arith.addi %old, %part : i32
      fir.store %new to %s : !fir.ref<i32>
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @one_thread
// CHECK-NOT: acc.{{atomic|reduction}}
// CHECK: fir.store
func.func @one_thread(%s_host: !fir.ref<i32>) {
  %bx_size = arith.constant 1 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  acc.compute_region launch(%bx = %bx_width) ins(%s = %s_host)
      : (!fir.ref<i32>) {
    %own = acc.reduction_init %s <add> : !fir.ref<i32> {
      %copy = fir.alloca i32
      acc.yield %copy : !fir.ref<i32>
    }
    acc.reduction_combine_region %own into %s : !fir.ref<i32> {
      %part = fir.load %own : !fir.ref<i32>
      fir.store %part to %s : !fir.ref<i32>
    }
  } <{origin = "acc.parallel"}>
  return
}
