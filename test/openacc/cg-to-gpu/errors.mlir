// RUN: fir-opt-py %s --acc-cg-to-gpu --split-input-file --verify-diagnostics

func.func @unmarked_loop() {
  acc.compute_region {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    // expected-error @+1 {{requires an 'acc.par_dims' attribute}}
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    }
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @two_dimensions() {
  acc.compute_region {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    // expected-error @+1 {{must have a single dimension in 'acc.par_dims'}}
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    } {acc.par_dims = #acc<par_dims[block_x, thread_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @two_indices() {
  acc.compute_region {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    // expected-error @+1 {{must have a single induction variable}}
    scf.parallel (%i, %j) = (%c0, %c0) to (%c8, %c8) step (%c1, %c1) {
    } {acc.par_dims = #acc<par_dims[thread_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @results() {
  // expected-error @+1 {{with results cannot become a 'gpu.launch'}}
  %r = acc.compute_region -> index {
    %lane = gpu.thread_id x
    acc.yield %lane : index
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @wide_row_on_another_device() {
  %y_size = arith.constant 2 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 64 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%y = %y_width, %x = %x_width) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%w) = (%c0) to (%y) step (%c1) {
      // expected-error @+1 {{not yet implemented: per-row barrier to support worker parallelism on non-NVIDIA device}}
      acc.predicate_region {
        %unused = arith.addi %w, %w : index
      }
    } {acc.par_dims = #acc<par_dims[thread_y]>}
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @unknown_workers(%n: index) {
  %p_handle = acc.privatize : () -> !acc.private_type<memref<2xi32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %y_width = acc.par_width %n par_dim(#acc.par_dim<thread_y>)
  // expected-error @+1 {{failed to legalize operation 'acc.compute_region'}}
  acc.compute_region launch(%bx = %bx_width, %y = %y_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<2xi32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%w) = (%c0) to (%y) step (%c1) {
      // expected-error @+1 {{worker-private variables in shared memory require compile-time constant num_workers}}
      %p = acc.private_local %p_in : (!acc.private_type<memref<2xi32>>) -> memref<2xi32>
    } {acc.par_dims = #acc<par_dims[thread_y]>}
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @operator(%r_host: memref<i32>) {
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  // expected-error @+1 {{failed to legalize operation 'acc.compute_region'}}
  acc.compute_region launch(%x = %x_width) ins(%r = %r_host)
      : (memref<i32>) {
    %one = arith.constant 1 : i32
    // expected-error @+1 {{not yet implemented: reduction operator (eqv) for type i32}}
    acc.reduction_accumulate %one to %r <eqv> par_dims(#acc<par_dims[thread_x]>) : i32 -> memref<i32>
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @complex_product(%z_host: complex<f32>, %r_host: memref<complex<f32>>) {
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  // expected-error @+1 {{failed to legalize operation 'acc.compute_region'}}
  acc.compute_region launch(%x = %x_width) ins(%z = %z_host, %r = %r_host)
      : (complex<f32>, memref<complex<f32>>) {
    // expected-error @+1 {{not yet implemented: reduction: mulf of complex<f32> across threads}}
    acc.reduction_accumulate %z to %r <mul> par_dims(#acc<par_dims[thread_x]>) : complex<f32> -> memref<complex<f32>>
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @array_combine(%a_host: memref<2xi32>, %b_host: memref<2xi32>) {
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  // expected-error @+1 {{failed to legalize operation 'acc.compute_region'}}
  acc.compute_region launch(%x = %x_width) ins(%a = %a_host, %b = %b_host)
      : (memref<2xi32>, memref<2xi32>) {
    // expected-error @+1 {{combining arrays without a combine region}}
    acc.reduction_combine %a into %b <add> par_dims(#acc<par_dims[thread_x]>) : memref<2xi32>
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @array_without_extents(%a_host: !fir.ref<!fir.array<?xi32>>) {
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  // expected-error @+1 {{failed to legalize operation 'acc.compute_region'}}
  acc.compute_region launch(%x = %x_width) ins(%a = %a_host)
      : (!fir.ref<!fir.array<?xi32>>) {
    %c8 = arith.constant 8 : index
    %b = acc.bounds extent(%c8 : index)
    // expected-error @+1 {{reduction: non-MemRefTy accumulate array}}
    acc.reduction_accumulate_array %a bounds(%b) <add> par_dims(#acc<par_dims[block_x, thread_x]>) : !fir.ref<!fir.array<?xi32>>
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @bounds_from_outside(%a_host: memref<8xi32>, %b_host: !acc.data_bounds_ty) {
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%x = %x_width) ins(%a = %a_host, %b = %b_host)
      : (memref<8xi32>, !acc.data_bounds_ty) {
    // expected-error @+1 {{needs bounds that come from 'acc.bounds'}}
    acc.reduction_accumulate_array %a bounds(%b) <add> par_dims(#acc<par_dims[block_x, thread_x]>) : memref<8xi32>
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @size_from_the_kernel() {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  // expected-error @+1 {{failed to legalize operation 'acc.compute_region'}}
  acc.compute_region launch(%bx = %bx_width) {
    %n = gpu.block_id x
    // expected-error @+1 {{private storage whose size is computed in the kernel}}
    %p_handle = acc.privatize(%n) : (index) -> !acc.private_type<memref<?xi32>>
    %p = acc.private_local %p_handle : (!acc.private_type<memref<?xi32>>) -> memref<?xi32>
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @element_without_size() {
  %p_handle = acc.privatize par_dims(#acc<par_dims[thread_x]>) : () -> !acc.private_type<memref<memref<?xi32>>>
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  // expected-error @+1 {{failed to legalize operation 'acc.compute_region'}}
  acc.compute_region launch(%x = %x_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<memref<?xi32>>>) {
    // expected-error @+1 {{element size computation for unsupported type: memref<?xi32>}}
    %p = acc.private_local %p_in : (!acc.private_type<memref<memref<?xi32>>>) -> memref<memref<?xi32>>
  } <{origin = "acc.parallel"}>
  return
}

// -----

func.func @workers_disagree(%r_host: memref<i32>) {
  %p_handle = acc.privatize par_dims(#acc<par_dims[thread_y]>) : () -> !acc.private_type<memref<i32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %y_size = arith.constant 4 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  // expected-error @+1 {{failed to legalize operation 'acc.compute_region'}}
  acc.compute_region launch(%bx = %bx_width, %y = %y_width, %x = %x_width) ins(%r = %r_host, %p_in = %p_handle)
      : (memref<i32>, !acc.private_type<memref<i32>>) {
    %one = arith.constant 1 : i32
    %p = acc.private_local %p_in : (!acc.private_type<memref<i32>>) -> memref<i32>
    acc.predicate_region {
      acc.reduction_combine %p into %r <add> par_dims(#acc<par_dims[block_x, thread_y]>) : memref<i32>
      // expected-error @+1 {{operations in the same predicate region require incompatible ThreadY predication}}
      memref.store %one, %r[] : memref<i32>
    }
  } <{origin = "acc.parallel"}>
  return
}
