// RUN: fir-opt-py %s --acc-cg-to-gpu=device-type=nvidia -o %t && FileCheck %s < %t
// There are no barriers but those that are checked.
// RUN: grep -c '[.]barrier' %t | grep -x 9

// CHECK-LABEL: func @first_thread_of_gang
// CHECK: gpu.launch {{.*}} threads(%[[X:[^,]*]], %[[Y:[^,]*]],
// CHECK: arith.cmpi eq, %[[Y]]
// CHECK: arith.cmpi eq, %[[X]]
// CHECK: scf.if
// CHECK-NEXT: fir.store
// CHECK: gpu.barrier{{$}}
func.func @first_thread_of_gang(%a_host: !fir.ref<i32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %y_size = arith.constant 2 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %y = %y_width, %x = %x_width) ins(%a = %a_host)
      : (!fir.ref<i32>) {
    %one = arith.constant 1 : i32
    acc.predicate_region {
      fir.store %one to %a : !fir.ref<i32>
    }
  } <{origin = "acc.parallel"}>
  return
}

// The inner region is run by one lane, so nobody waits after it.
// CHECK-LABEL: func @first_lane_of_worker
// CHECK-NOT: arith.andi
// CHECK-COUNT-2: scf.if
// CHECK: gpu.barrier scope <subgroup>
func.func @first_lane_of_worker(%a_host: memref<i32>) {
  %y_size = arith.constant 2 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%y = %y_width, %x = %x_width) ins(%a = %a_host)
      : (memref<i32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    scf.parallel (%w) = (%c0) to (%y) step (%c1) {
      acc.predicate_region {
        acc.predicate_region {
          memref.store %one, %a[] : memref<i32>
        }
      }
    } {acc.par_dims = #acc<par_dims[thread_y]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @stated_dimensions
// CHECK: gpu.launch blocks(%[[GANG:[^,]*]],
// CHECK: arith.cmpi eq, %[[GANG]]
// CHECK-NOT: arith.andi
// CHECK: scf.if
func.func @stated_dimensions(%a_host: memref<i32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%a = %a_host)
      : (memref<i32>) {
    %one = arith.constant 1 : i32
    acc.predicate_region {
      memref.store %one, %a[] : memref<i32>
    } {acc.active_par_dims = #acc<active_par_dims[thread_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// Each lane writes its own copy, a vector routine needs all lanes, and so does a redundant loop.
// CHECK-LABEL: func @no_predicate
// CHECK-NOT: scf.if
// CHECK: gpu.terminator
func.func @no_predicate(%a_host: memref<i32>) {
  %p_handle = acc.privatize par_dims(#acc<par_dims[thread_x]>) : () -> !acc.private_type<memref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%a = %a_host, %p_in = %p_handle)
      : (memref<i32>, !acc.private_type<memref<i32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %p = acc.private_local %p_in : (!acc.private_type<memref<i32>>) -> memref<i32>
    acc.predicate_region {
      memref.store %one, %p[] : memref<i32>
    }
    acc.predicate_region {
      func.call @lanes() : () -> ()
    }
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
      acc.predicate_region {
        memref.store %one, %a[] : memref<i32>
      }
    } {acc.par_dims = #acc<par_dims[sequential]>, acc.gpu_block_redundant = #acc.gpu_block_redundant}
  } <{origin = "acc.parallel"}>
  return
}
func.func private @lanes() attributes {acc.routine_info = #acc.routine_info<[@vector]>}
acc.routine @vector func(@lanes) vector

// CHECK-LABEL: func @added_lanes_are_left_out
// CHECK: gpu.launch {{.*}} threads(%[[X:[^,]*]],
// CHECK: gpu.all_reduce
// CHECK: memref.store
// CHECK: arith.cmpi eq, %[[X]]
// CHECK: memref.store
// CHECK: gpu.barrier scope <subgroup>
func.func @added_lanes_are_left_out(%a_host: memref<i32>) {
  %y_size = arith.constant 64 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  acc.compute_region launch(%y = %y_width) ins(%a = %a_host)
      : (memref<i32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    scf.parallel (%w) = (%c0) to (%y) step (%c1) {
      acc.reduction_accumulate %one to %a <add> par_dims(#acc<par_dims[thread_y]>) : i32 -> memref<i32>
      acc.predicate_region {
        memref.store %one, %a[] : memref<i32>
      }
    } {acc.par_dims = #acc<par_dims[thread_y]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @each_worker_combines
// CHECK: gpu.launch {{.*}} threads(%[[X:[^,]*]],
// CHECK: %[[FIRST:.*]] = arith.cmpi eq, %[[X]]
// CHECK-NEXT: scf.if %[[FIRST]]
// CHECK: acc.atomic.update
// CHECK: gpu.barrier scope <subgroup>
func.func @each_worker_combines(%r_host: memref<i32>) {
  %p_handle = acc.privatize par_dims(#acc<par_dims[thread_y]>) : () -> !acc.private_type<memref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %y_size = arith.constant 4 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %y = %y_width, %x = %x_width) ins(%r = %r_host, %p_in = %p_handle)
      : (memref<i32>, !acc.private_type<memref<i32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %p = acc.private_local %p_in : (!acc.private_type<memref<i32>>) -> memref<i32>
    acc.predicate_region {
      scf.for %i = %c0 to %c8 step %c1 {
        acc.reduction_combine %p into %r <add> par_dims(#acc<par_dims[block_x, thread_y]>) : memref<i32>
      }
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @one_worker_combines
// CHECK: %[[FIRST:.*]] = arith.andi
// CHECK-NEXT: scf.if %[[FIRST]]
// CHECK: acc.atomic.update
// CHECK: gpu.barrier{{$}}
func.func @one_worker_combines(%r_host: memref<i32>) {
  %p_handle = acc.privatize par_dims(#acc<par_dims[block_x, thread_y]>) : () -> !acc.private_type<memref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %y_size = arith.constant 4 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %y = %y_width, %x = %x_width) ins(%r = %r_host, %p_in = %p_handle)
      : (memref<i32>, !acc.private_type<memref<i32>>) {
    %p = acc.private_local %p_in : (!acc.private_type<memref<i32>>) -> memref<i32>
    acc.predicate_region {
      acc.reduction_combine %p into %r <add> par_dims(#acc<par_dims[block_x, thread_y]>) : memref<i32>
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @store_of_a_result
// CHECK: gpu.launch
// CHECK: %[[NAN:.*]] = arith.constant 0xFFC00000 : f32
// CHECK: memref.store %[[NAN]], %arg1[%c1
// CHECK: gpu.barrier
// CHECK: gpu.launch
// CHECK: %[[ELEMENT:.*]] = memref.subview %arg1
// CHECK: acc.atomic.update %[[ELEMENT]]
// CHECK: arith.maxnumf
// CHECK: gpu.barrier
func.func @store_of_a_result(%v_host: f32, %r_host: memref<2xf32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  acc.compute_region launch(%bx = %bx_width) ins(%v = %v_host, %r = %r_host)
      : (f32, memref<2xf32>) {
    %c1 = arith.constant 1 : index
    %slot = memref.alloca() : memref<f32>
    acc.reduction_accumulate %v to %slot <max> par_dims(#acc<par_dims[block_x]>) : f32 -> memref<f32>
    %part = memref.load %slot[] : memref<f32>
    %scaled = arith.addf %v, %part : f32
    acc.predicate_region {
      memref.store %scaled, %r[%c1] : memref<2xf32>
      memref.store %part, %slot[] : memref<f32>
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @store_at_a_place_of_the_launch
// CHECK: gpu.launch
// CHECK-NOT: gpu.launch
// CHECK: memref.store %false
// CHECK: gpu.barrier
// CHECK: scf.if %true
// CHECK: arith.cmpi eq, %{{.*}}, %[[TRUE:.*]] : i1
// CHECK: memref.store %[[TRUE]]
// CHECK: gpu.barrier
func.func @store_at_a_place_of_the_launch(%v_host: i1, %r_host: memref<2xi1>) {
  %by_size = arith.constant 2 : index
  %by_width = acc.par_width %by_size par_dim(#acc.par_dim<block_y>)
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  acc.compute_region launch(%by = %by_width, %bx = %bx_width) ins(%v = %v_host, %r = %r_host)
      : (i1, memref<2xi1>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%g) = (%c0) to (%by) step (%c1) {
      %slot = memref.alloca() : memref<i1>
      acc.reduction_accumulate %v to %slot <lor> par_dims(#acc<par_dims[block_x]>) : i1 -> memref<i1>
      %part = memref.load %slot[] : memref<i1>
      acc.predicate_region {
        memref.store %part, %r[%g] : memref<2xi1>
      }
    } {acc.par_dims = #acc<par_dims[block_y]>}
  } <{origin = "acc.parallel"}>
  return
}
