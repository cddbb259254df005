// RUN: fir-opt-py %s --acc-cg-to-gpu="device-type=nvidia max-workgroup-shared-memory=300" | FileCheck %s
// RUN: fir-opt-py %s --acc-cg-to-gpu="device-type=nvidia max-workgroup-shared-memory=300" --remarks-filter=acc -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK

// REMARK: Local memory or registers used for own
// REMARK: GPU shared memory used for first
// REMARK: GPU global memory used for second
// CHECK-LABEL: func @each_kind_of_memory
// CHECK: %[[BUFFER:.*]] = acc.privatize par_dims(#acc<par_dims[block_x]>) : () -> !acc.private_type<memref<60xi32>>
// CHECK: gpu.launch blocks(%[[GANG:[^,]*]],
// CHECK: acc.gpu_shared_memory <num_copies = 1, static_upper_bound_bytes = 200>
// CHECK: memref.memory_space_cast
// CHECK: scf.parallel
// CHECK: memref.alloca() : memref<4xi32>
// CHECK: acc.unwrap_private %[[BUFFER]]
// CHECK: memref.subview %{{.*}}[%[[GANG]], 0] [1, 60] [1, 1]
func.func @each_kind_of_memory() {
  %own_handle = acc.privatize par_dims(#acc<par_dims[thread_x]>) : () -> !acc.private_type<memref<4xi32>>
  %first_handle = acc.privatize : () -> !acc.private_type<memref<50xi32>>
  %second_handle = acc.privatize : () -> !acc.private_type<memref<60xi32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%own_in = %own_handle, %first_in = %first_handle, %second_in = %second_handle)
      : (!acc.private_type<memref<4xi32>>, !acc.private_type<memref<50xi32>>, !acc.private_type<memref<60xi32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%g) = (%c0) to (%bx) step (%c1) {
      scf.parallel (%i) = (%g) to (%c8) step (%bx) {
        %own = acc.private_local %own_in {acc.var_name = #acc.var_name<"own">} : (!acc.private_type<memref<4xi32>>) -> memref<4xi32>
        %first = acc.private_local %first_in {acc.var_name = #acc.var_name<"first">} : (!acc.private_type<memref<50xi32>>) -> memref<50xi32>
        %second = acc.private_local %second_in {acc.var_name = #acc.var_name<"second">} : (!acc.private_type<memref<60xi32>>) -> memref<60xi32>
      } {acc.par_dims = #acc<par_dims[sequential]>}
    } {acc.par_dims = #acc<par_dims[block_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @copy_for_each_worker
// CHECK: acc.gpu_shared_memory <num_copies = 4, static_upper_bound_bytes = 32>
func.func @copy_for_each_worker() {
  %p_handle = acc.privatize : () -> !acc.private_type<memref<2xi32>>
  %y_size = arith.constant 4 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  acc.compute_region launch(%y = %y_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<2xi32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%w) = (%c0) to (%y) step (%c1) {
      %p = acc.private_local %p_in : (!acc.private_type<memref<2xi32>>) -> memref<2xi32>
    } {acc.par_dims = #acc<par_dims[thread_y]>}
  } <{origin = "acc.parallel"}>
  return
}

// A gang routine may take 256 of the 300 bytes.
// CHECK-LABEL: func @callee_takes_shared_memory
// CHECK-NOT: acc.gpu_shared_memory
// CHECK: call @gang_routine
func.func @callee_takes_shared_memory() {
  %p_handle = acc.privatize : () -> !acc.private_type<memref<50xi32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  acc.compute_region launch(%bx = %bx_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<50xi32>>) {
    %p = acc.private_local %p_in : (!acc.private_type<memref<50xi32>>) -> memref<50xi32>
    func.call @gang_routine() : () -> ()
  } <{origin = "acc.parallel"}>
  return
}
func.func private @gang_routine() attributes {acc.routine_info = #acc.routine_info<[@gang]>}
acc.routine @gang func(@gang_routine) gang

// CHECK-LABEL: func @dynamic_size
// CHECK: memref.view %{{.*}} to memref<?x?x?xi32>
// CHECK: memref.view %{{.*}}[%arg0] : memref<?xi8> to memref<?xi32>
func.func @dynamic_size(%n: index) {
  %p_handle = acc.privatize(%n) par_dims(#acc<par_dims[block_x, thread_x]>) : (index) -> !acc.private_type<memref<?xi32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<?xi32>>) {
    %p = acc.private_local %p_in : (!acc.private_type<memref<?xi32>>) -> memref<?xi32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @handle_in_the_region
// CHECK: acc.privatize {{.*}}memref<9000xi32>
// CHECK-NEXT: gpu.launch
// CHECK-NOT: acc.privatize
// CHECK: memref.alloca() : memref<2xi32>
// CHECK: memref.view
func.func @handle_in_the_region() {
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%x = %x_width) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%l) = (%c0) to (%x) step (%c1) {
      %small_handle = acc.privatize : () -> !acc.private_type<memref<2xi32>>
      %small = acc.private_local %small_handle : (!acc.private_type<memref<2xi32>>) -> memref<2xi32>
      %large_handle = acc.privatize : () -> !acc.private_type<memref<9000xi32>>
      %large = acc.private_local %large_handle : (!acc.private_type<memref<9000xi32>>) -> memref<9000xi32>
    } {acc.par_dims = #acc<par_dims[thread_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @other_types
// CHECK: %[[SLOT:.*]] = memref.alloca() : memref<3x2xf32>
// CHECK: fir.convert %[[SLOT]] : (memref<3x2xf32>) -> !fir.ref<!fir.array<2x3xf32>>
// CHECK: memref.cast %{{.*}} : memref<4xi32> to memref<?xi32>
func.func @other_types() {
  %p_handle = acc.privatize par_dims(#acc<par_dims[thread_x]>) : () -> !acc.private_type<!fir.ref<!fir.array<2x3xf32>>>
  %q_handle = acc.privatize par_dims(#acc<par_dims[thread_x]>) : () -> !acc.private_type<memref<4xi32>>
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%x = %x_width) ins(%p_in = %p_handle, %q_in = %q_handle)
      : (!acc.private_type<!fir.ref<!fir.array<2x3xf32>>>, !acc.private_type<memref<4xi32>>) {
    %p = acc.private_local %p_in : (!acc.private_type<!fir.ref<!fir.array<2x3xf32>>>) -> !fir.ref<!fir.array<2x3xf32>>
    %q = acc.private_local %q_in : (!acc.private_type<memref<4xi32>>) -> memref<?xi32>
  } <{origin = "acc.parallel"}>
  return
}

acc.routine @seq func(@gang_routine) seq
acc.routine @vector func(@gang_routine) vector
acc.routine @worker func(@gang_routine) worker
gpu.module @device {
  // CHECK-LABEL: func @one_thread
  // CHECK-NOT: acc.privatize
  // CHECK: memref.alloca() : memref<9000xi32>
  // CHECK: %[[HEAP:.*]] = memref.alloc(%arg0)
  // CHECK: memref.dealloc %[[HEAP]]
  gpu.func @one_thread(%n: index) attributes {acc.specialized_routine = #acc.specialized_routine<@seq, <seq>, "f">} {
    %fixed_handle = acc.privatize : () -> !acc.private_type<memref<9000xi32>>
    %varying_handle = acc.privatize(%n) : (index) -> !acc.private_type<memref<?xi32>>
    %seq_width = acc.par_width par_dim(#acc.par_dim<sequential>)
    acc.compute_region launch(%seq = %seq_width) ins(%fixed_in = %fixed_handle, %varying_in = %varying_handle)
        : (!acc.private_type<memref<9000xi32>>, !acc.private_type<memref<?xi32>>) {
      %fixed = acc.private_local %fixed_in : (!acc.private_type<memref<9000xi32>>) -> memref<9000xi32>
      %varying = acc.private_local %varying_in : (!acc.private_type<memref<?xi32>>) -> memref<?xi32>
    } <{origin = "acc.parallel"}>
    gpu.return
  }

  // CHECK-LABEL: func @slot_for_each_row
  // CHECK-SAME: workgroup(%[[SLOTS:.*]] : memref<512xi8, #gpu.address_space<workgroup>> {llvm.align = 16 : i32})
  // CHECK: memref.view %[[SLOTS]]
  // CHECK: memref.alloca() : memref<i32>
  // CHECK: nvvm.barrier
  gpu.func @slot_for_each_row() attributes {acc.specialized_routine = #acc.specialized_routine<@vector, <vector>, "f">} {
    %p_handle = acc.privatize : () -> !acc.private_type<memref<f64>>
    %q_handle = acc.privatize : () -> !acc.private_type<memref<i32>>
    %x_width = acc.par_width par_dim(#acc.par_dim<thread_x>)
    acc.compute_region launch(%x = %x_width) ins(%p_in = %p_handle, %q_in = %q_handle)
        : (!acc.private_type<memref<f64>>, !acc.private_type<memref<i32>>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %p = acc.private_local %p_in : (!acc.private_type<memref<f64>>) -> memref<f64>
      scf.parallel (%l) = (%c0) to (%x) step (%c1) {
        %q = acc.private_local %q_in : (!acc.private_type<memref<i32>>) -> memref<i32>
      } {acc.par_dims = #acc<par_dims[thread_x]>}
    } <{origin = "acc.parallel"}>
    gpu.return
  }

  // The second and the third do not fit, and hand their addresses through one slot.
  // CHECK-LABEL: func @slots_and_heap
  // CHECK-SAME: workgroup(%{{.*}} : memref<40xi32, {{.*}}, %[[POINTER:[^ ]*]] : memref<memref<40xi32>, {{[^%]*$}}
  // CHECK: scf.if
  // CHECK-NEXT: %[[HEAP:.*]] = memref.alloc()
  // CHECK-NEXT: memref.store %[[HEAP]], %[[POINTER]][]
  // CHECK-COUNT-2: gpu.barrier
  // CHECK: memref.alloc()
  // CHECK-COUNT-2: memref.dealloc
  gpu.func @slots_and_heap() attributes {acc.specialized_routine = #acc.specialized_routine<@worker, <worker>, "f">} {
    %p_handle = acc.privatize : () -> !acc.private_type<memref<40xi32>>
    %q_handle = acc.privatize : () -> !acc.private_type<memref<40xi32>>
    %r_handle = acc.privatize : () -> !acc.private_type<memref<40xi32>>
    %y_width = acc.par_width par_dim(#acc.par_dim<thread_y>)
    %x_width = acc.par_width par_dim(#acc.par_dim<thread_x>)
    acc.compute_region launch(%y = %y_width, %x = %x_width) ins(%p_in = %p_handle, %q_in = %q_handle, %r_in = %r_handle)
        : (!acc.private_type<memref<40xi32>>, !acc.private_type<memref<40xi32>>, !acc.private_type<memref<40xi32>>) {
      %p = acc.private_local %p_in : (!acc.private_type<memref<40xi32>>) -> memref<40xi32>
      %q = acc.private_local %q_in : (!acc.private_type<memref<40xi32>>) -> memref<40xi32>
      %r = acc.private_local %r_in : (!acc.private_type<memref<40xi32>>) -> memref<40xi32>
    } <{origin = "acc.parallel"}>
    gpu.return
  }

  // Workers may run different numbers of iterations, so only a row waits.
  // CHECK-LABEL: func @heap_in_worker_loop
  // CHECK-SAME: memref<32xmemref<2xi32>,
  // CHECK: memref.alloc()
  // CHECK: nvvm.barrier
  gpu.func @heap_in_worker_loop() attributes {acc.specialized_routine = #acc.specialized_routine<@worker, <worker>, "f">} {
    %y_width = acc.par_width par_dim(#acc.par_dim<thread_y>)
    %x_width = acc.par_width par_dim(#acc.par_dim<thread_x>)
    acc.compute_region launch(%y = %y_width, %x = %x_width) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      scf.parallel (%w) = (%c0) to (%y) step (%c1) {
        %p_handle = acc.privatize : () -> !acc.private_type<memref<2xi32>>
        %p = acc.private_local %p_handle : (!acc.private_type<memref<2xi32>>) -> memref<2xi32>
      } {acc.par_dims = #acc<par_dims[thread_y]>}
    } <{origin = "acc.parallel"}>
    gpu.return
  }

  // CHECK-LABEL: func @recursive
  // CHECK: memref.alloc()
  gpu.func @recursive() attributes {acc.specialized_routine = #acc.specialized_routine<@vector, <vector>, "f">} {
    %p_handle = acc.privatize : () -> !acc.private_type<memref<i32>>
    %x_width = acc.par_width par_dim(#acc.par_dim<thread_x>)
    acc.compute_region launch(%x = %x_width) ins(%p_in = %p_handle)
        : (!acc.private_type<memref<i32>>) {
      %p = acc.private_local %p_in : (!acc.private_type<memref<i32>>) -> memref<i32>
      fir.call @recursive() : () -> ()
    } <{origin = "acc.parallel"}>
    gpu.return
  }
}
