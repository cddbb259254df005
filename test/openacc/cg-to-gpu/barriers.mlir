// RUN: fir-opt-py %s --acc-cg-to-gpu=device-type=nvidia -o %t && FileCheck %s < %t
// There are no barriers but those that are checked.
// RUN: grep -c '[.]barrier' %t | grep -x 12

// CHECK-LABEL: func @after_lanes_of_a_gang
// CHECK: memref.store
// CHECK: gpu.barrier{{$}}
// CHECK-NEXT: scf.reduce
func.func @after_lanes_of_a_gang(%a_host: memref<8xi32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%a = %a_host)
      : (memref<8xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    scf.parallel (%g) = (%c0) to (%bx) step (%c1) {
      scf.parallel (%i) = (%g) to (%c8) step (%bx) {
        scf.parallel (%l) = (%c0) to (%x) step (%c1) {
          scf.parallel (%j) = (%l) to (%c8) step (%x) {
            memref.store %one, %a[%j] : memref<8xi32>
          } {acc.par_dims = #acc<par_dims[sequential]>}
        } {acc.par_dims = #acc<par_dims[thread_x]>}
      } {acc.par_dims = #acc<par_dims[sequential]>}
    } {acc.par_dims = #acc<par_dims[block_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// The workers run different numbers of iterations, so no barrier in them waits for the block.
// CHECK-LABEL: func @after_lanes_of_a_worker
// CHECK-COUNT-2: gpu.barrier scope <subgroup>
// CHECK: gpu.terminator
func.func @after_lanes_of_a_worker() {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %y_size = arith.constant 2 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %y = %y_width, %x = %x_width) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%g) = (%c0) to (%bx) step (%c1) {
      scf.parallel (%w) = (%c0) to (%y) step (%c1) {
        scf.parallel (%i) = (%w) to (%c8) step (%y) {
          scf.for %k = %c0 to %c8 step %c1 {
            scf.parallel (%l) = (%c0) to (%x) step (%c1) {
              scf.parallel (%j) = (%l) to (%c8) step (%x) {
              } {acc.par_dims = #acc<par_dims[sequential]>}
            } {acc.par_dims = #acc<par_dims[thread_x]>}
          }
        } {acc.par_dims = #acc<par_dims[sequential]>}
      } {acc.par_dims = #acc<par_dims[thread_y]>}
    } {acc.par_dims = #acc<par_dims[block_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @between_loops_over_a_gang_private
// CHECK: fir.store
// CHECK: arith.addi
// CHECK-NEXT: gpu.barrier{{$}}
// CHECK-NEXT: scf.for
// CHECK: gpu.terminator
func.func @between_loops_over_a_gang_private() {
  %p_handle = acc.privatize par_dims(#acc<par_dims[block_x]>) : () -> !acc.private_type<!fir.ref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%p_in = %p_handle)
      : (!acc.private_type<!fir.ref<i32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %p = acc.private_local %p_in : (!acc.private_type<!fir.ref<i32>>) -> !fir.ref<i32>
    scf.for %i = %c0 to %c8 step %c1 {
      fir.store %one to %p : !fir.ref<i32>
    }
    %between = arith.addi %one, %one : i32
    scf.for %i = %c0 to %c8 step %c1 {
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @after_gang_and_lanes
// CHECK: hlfir.assign
// CHECK: gpu.barrier{{$}}
func.func @after_gang_and_lanes() {
  %p_handle = acc.privatize par_dims(#acc<par_dims[block_x]>) : () -> !acc.private_type<!fir.ref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%p_in = %p_handle)
      : (!acc.private_type<!fir.ref<i32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %p = acc.private_local %p_in : (!acc.private_type<!fir.ref<i32>>) -> !fir.ref<i32>
    scf.parallel (%g) = (%c0) to (%bx) step (%c1) {
      scf.parallel (%l) = (%c0) to (%x) step (%c1) {
        scf.parallel (%i) = (%l) to (%c8) step (%x) {
          hlfir.assign %one to %p : i32, !fir.ref<i32>
        } {acc.par_dims = #acc<par_dims[sequential]>}
      } {acc.par_dims = #acc<par_dims[thread_x]>}
    } {acc.par_dims = #acc<par_dims[block_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// One thread runs both loops, and could wait for ever between them.
// CHECK-LABEL: func @none_under_a_predicate
// CHECK-COUNT-2: scf.for
// CHECK: gpu.barrier{{$}}
// CHECK-NEXT: gpu.terminator
func.func @none_under_a_predicate() {
  %p_handle = acc.privatize par_dims(#acc<par_dims[block_x]>) : () -> !acc.private_type<memref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<i32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %p = acc.private_local %p_in : (!acc.private_type<memref<i32>>) -> memref<i32>
    acc.predicate_region {
      scf.for %i = %c0 to %c8 step %c1 {
        memref.store %one, %p[] : memref<i32>
      }
      scf.for %i = %c0 to %c8 step %c1 {
      }
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @before_overwriting
// CHECK: gpu.barrier scope <subgroup>
// CHECK-NEXT: scf.if
// CHECK: gpu.barrier scope <subgroup>
// CHECK: memref.load
func.func @before_overwriting() {
  %p_handle = acc.privatize par_dims(#acc<par_dims[block_x, thread_y]>) : () -> !acc.private_type<memref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %y_size = arith.constant 2 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %y = %y_width, %x = %x_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<i32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    scf.parallel (%w) = (%c0) to (%y) step (%c1) {
      scf.parallel (%i) = (%w) to (%c8) step (%y) {
        %p = acc.private_local %p_in : (!acc.private_type<memref<i32>>) -> memref<i32>
        acc.predicate_region {
          memref.store %one, %p[] : memref<i32>
        }
        scf.parallel (%l) = (%c0) to (%x) step (%c1) {
          %v = memref.load %p[] : memref<i32>
        } {acc.par_dims = #acc<par_dims[thread_x]>}
      } {acc.par_dims = #acc<par_dims[sequential]>}
    } {acc.par_dims = #acc<par_dims[thread_y]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @before_each_call
// CHECK: scf.for
// CHECK-NEXT: gpu.barrier{{$}}
// CHECK-NEXT: memref.store
func.func @before_each_call() {
  %p_handle = acc.privatize par_dims(#acc<par_dims[block_x]>) : () -> !acc.private_type<memref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<i32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %p = acc.private_local %p_in : (!acc.private_type<memref<i32>>) -> memref<i32>
    scf.for %i = %c0 to %c8 step %c1 {
      memref.store %one, %p[] : memref<i32>
      func.call @lanes(%p) : (memref<i32>) -> ()
    }
  } <{origin = "acc.parallel"}>
  return
}
func.func private @lanes(memref<i32>) attributes {acc.routine_info = #acc.routine_info<[@vector]>}
acc.routine @vector func(@lanes) vector

// CHECK-LABEL: func @lanes_in_a_serial_loop
// CHECK: memref.store
// CHECK: gpu.block_dim y
// CHECK: gpu.barrier{{$}}
// CHECK: gpu.barrier scope <subgroup>
// CHECK: nvvm.barrier id =
// CHECK: memref.load
func.func @lanes_in_a_serial_loop(%a_host: memref<64xi32>) {
  %x_size = arith.constant 64 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%x = %x_width) ins(%a = %a_host)
      : (memref<64xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    scf.for %i = %c0 to %c8 step %c1 {
      scf.parallel (%l) = (%c0) to (%x) step (%c1) {
        memref.store %one, %a[%l] : memref<64xi32>
      } {acc.par_dims = #acc<par_dims[thread_x]>}
      %v = memref.load %a[%i] : memref<64xi32>
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @row_in_part_of_a_subgroup
// CHECK: gpu.launch {{.*}} threads({{.*}} = %c8, {{.*}} = %c4,
// CHECK: %[[MASK:.*]] = arith.shli %c255_i32
// CHECK: nvvm.bar.warp.sync %[[MASK]]
func.func @row_in_part_of_a_subgroup(%a_host: memref<i32>) {
  %y_size = arith.constant 4 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 8 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%y = %y_width, %x = %x_width) ins(%a = %a_host)
      : (memref<i32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    scf.parallel (%w) = (%c0) to (%y) step (%c1) {
      acc.predicate_region {
        memref.store %one, %a[] : memref<i32>
      }
      acc.reduction_accumulate %one to %a <add> par_dims(#acc<par_dims[thread_y]>) : i32 -> memref<i32>
    } {acc.par_dims = #acc<par_dims[thread_y]>}
  } <{origin = "acc.parallel"}>
  return
}

// Not every thread enters the branch, so none may wait in it.
// CHECK-LABEL: func @calls_in_a_branch
// CHECK: scf.for
// CHECK-NEXT: memref.store
func.func @calls_in_a_branch(%wanted_host: i1) {
  %p_handle = acc.privatize par_dims(#acc<par_dims[block_x]>) : () -> !acc.private_type<memref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%p_in = %p_handle, %wanted = %wanted_host)
      : (!acc.private_type<memref<i32>>, i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    %p = acc.private_local %p_in : (!acc.private_type<memref<i32>>) -> memref<i32>
    scf.if %wanted {
      scf.for %i = %c0 to %x step %c1 {
        memref.store %one, %p[] : memref<i32>
        func.call @lanes(%p) : (memref<i32>) -> ()
      }
    }
  } <{origin = "acc.parallel"}>
  return
}
