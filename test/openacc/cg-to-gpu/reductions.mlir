// RUN: fir-opt-py %s --acc-cg-to-gpu=device-type=nvidia -o %t && FileCheck %s < %t
// RUN: not grep 'acc.reduction[ _]' %t

// CHECK-LABEL: func @threads_then_blocks
// CHECK: %[[SLOT:.*]] = fir.alloca i32
// CHECK: %[[TOTAL:.*]] = gpu.all_reduce minsi %c1_i32 uniform
// CHECK-NEXT: acc.par_dims = #acc<par_dims[block_x, thread_x]>
// CHECK-NEXT: fir.store %[[TOTAL]] to %[[SLOT]]
// CHECK: acc.atomic.update %arg0
// CHECK: arith.minsi %[[TOTAL]]
func.func @threads_then_blocks(%r_host: !fir.ref<i32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%r = %r_host)
      : (!fir.ref<i32>) {
    %one = arith.constant 1 : i32
    %own = acc.reduction_init %r <min> : !fir.ref<i32> {
      %slot = fir.alloca i32
      acc.yield %slot : !fir.ref<i32>
    }
    acc.reduction_accumulate %one to %own <min> par_dims(#acc<par_dims[block_x, thread_x]>) : i32 -> !fir.ref<i32>
    acc.predicate_region {
      acc.reduction_combine_region %own into %r : !fir.ref<i32> {
      }
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @without_atomics
// CHECK-NOT: atomic
// CHECK: arith.cmpi eq, %{{.*}} : i1
// CHECK: fir.store %{{.*}} to %arg1
// CHECK: fir.undefined
func.func @without_atomics(%own_host: !fir.ref<!fir.logical<4>>, %r_host: !fir.ref<!fir.logical<4>>) {
  %bx_size = arith.constant 1 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%own = %own_host, %r = %r_host)
      : (!fir.ref<!fir.logical<4>>, !fir.ref<!fir.logical<4>>) {
    acc.reduction_combine %own into %r <eqv> par_dims(#acc<par_dims[thread_x]>) : !fir.ref<!fir.logical<4>>
    acc.reduction_combine_region %own into %r : !fir.ref<!fir.logical<4>> {
      %body = fir.undefined i32
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @complex_numbers
// CHECK-COUNT-2: gpu.all_reduce add
// CHECK: complex.create
// CHECK: acc.atomic.update
// CHECK: complex.mul
func.func @complex_numbers(%z_host: complex<f32>, %own_host: memref<complex<f32>>, %r_host: memref<complex<f32>>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%z = %z_host, %own = %own_host, %r = %r_host)
      : (complex<f32>, memref<complex<f32>>, memref<complex<f32>>) {
    acc.reduction_accumulate %z to %r <add> par_dims(#acc<par_dims[thread_x]>) : complex<f32> -> memref<complex<f32>>
    acc.reduction_combine_region %own into %r : memref<complex<f32>> {
      %product = complex.mul %z, %z : complex<f32>
    } {acc.par_dims = #acc<par_dims[block_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @loop_result_of_a_gang
// CHECK: %[[PART:.*]] = scf.parallel
// CHECK-NOT: gpu.all_reduce
// CHECK: scf.if
// CHECK-NEXT: memref.store %[[PART]], %arg0[]
func.func @loop_result_of_a_gang(%r_host: memref<i32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  acc.compute_region launch(%bx = %bx_width) ins(%r = %r_host)
      : (memref<i32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %v = scf.parallel (%l) = (%c0) to (%c8) step (%c1) init (%one) -> i32 {
      scf.reduce(%one : i32) {
        ^bb0(%p: i32, %q: i32):
        scf.reduce.return %p : i32
      }
    } {acc.par_dims = #acc<par_dims[sequential]>}
    acc.reduction_accumulate %v to %r <add> par_dims(#acc<par_dims[block_x]>) : i32 -> memref<i32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @already_combined
// CHECK: acc.atomic.update
// CHECK-NOT: gpu.all_reduce
// CHECK: gpu.barrier
func.func @already_combined(%own_host: memref<i32>, %r_host: memref<i32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%own = %own_host, %r = %r_host)
      : (memref<i32>, memref<i32>) {
    acc.reduction_combine %own into %r <add> par_dims(#acc<par_dims[block_x, thread_x]>) : memref<i32>
    %v = memref.load %r[] : memref<i32>
    acc.reduction_accumulate %v to %r <add> par_dims(#acc<par_dims[block_x, thread_x]>) : i32 -> memref<i32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @in_a_striding_loop
// CHECK: %[[SLOTS:.*]] = acc.gpu_shared_memory
// CHECK: memref.store %c-1_i32, %[[SLOTS]]
// CHECK: scf.parallel
// CHECK: memref.atomic_rmw andi %c1_i32, %[[SLOTS]]
func.func @in_a_striding_loop(%r_host: memref<i32>) {
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%x = %x_width) ins(%r = %r_host)
      : (memref<i32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    scf.parallel (%l) = (%c0) to (%x) step (%c1) {
      scf.parallel (%i) = (%l) to (%c8) step (%x) {
        acc.reduction_accumulate %one to %r <iand> par_dims(#acc<par_dims[thread_x]>) : i32 -> memref<i32>
      } {acc.par_dims = #acc<par_dims[sequential]>}
    } {acc.par_dims = #acc<par_dims[thread_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @array_of_each_thread
// CHECK: %[[OWN:.*]] = memref.alloca() : memref<2x4xi32>
// CHECK: arith.constant -2147483648
// CHECK-COUNT-3: scf.for
// CHECK: %[[COLUMN:.*]] = arith.remui
// CHECK: %[[ROW:.*]] = arith.remui
// CHECK: %[[TOTAL:.*]] = gpu.all_reduce maxsi
// CHECK: memref.store %[[TOTAL]], %[[OWN]][%[[ROW]], %[[COLUMN]]]
// CHECK-NOT: acc.bounds
func.func @array_of_each_thread() {
  %p_handle = acc.privatize : () -> !acc.private_type<memref<2x4xi32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<2x4xi32>>) {
    %c8 = arith.constant 8 : index
    %p = acc.private_local %p_in : (!acc.private_type<memref<2x4xi32>>) -> memref<2x4xi32>
    %b = acc.bounds extent(%c8 : index)
    acc.reduction_accumulate_array %p bounds(%b) <max> par_dims(#acc<par_dims[block_x, thread_x]>) : memref<2x4xi32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @other_arrays
// CHECK: memref.dim %arg0
// CHECK: gpu.all_reduce
// CHECK: fir.convert %arg1 {{.*}} -> memref<8xi32>
// CHECK: gpu.all_reduce
// CHECK-NOT: gpu.all_reduce
// CHECK: gpu.terminator
func.func @other_arrays(%a_host: memref<2x?xi32>, %f_host: !fir.ref<!fir.array<8xi32>>) {
  %y_size = arith.constant 1 : index
  %y_width = acc.par_width %y_size par_dim(#acc.par_dim<thread_y>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%y = %y_width, %x = %x_width) ins(%a = %a_host, %f = %f_host)
      : (memref<2x?xi32>, !fir.ref<!fir.array<8xi32>>) {
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %b = acc.bounds lowerbound(%one : i32) upperbound(%c8 : index)
    acc.reduction_accumulate_array %a bounds(%b) <add> par_dims(#acc<par_dims[block_x, thread_x]>) : memref<2x?xi32>
    acc.reduction_accumulate_array %f bounds(%b) <add> par_dims(#acc<par_dims[block_x, thread_x]>) : !fir.ref<!fir.array<8xi32>>
    acc.reduction_accumulate_array %a bounds(%b) <add> par_dims(#acc<par_dims[block_x, thread_y]>) : memref<2x?xi32>
  } <{origin = "acc.parallel"}>
  return
}

// A subscript that is loaded may be the same for two lanes.
// CHECK-LABEL: func @array_of_the_gang
// CHECK: arith.addi
// CHECK-NEXT: memref.store
// CHECK: memref.atomic_rmw addi %c1_i32
// CHECK-NOT: gpu.all_reduce
func.func @array_of_the_gang(%bins_host: memref<8xindex>) {
  %p_handle = acc.privatize par_dims(#acc<par_dims[block_x]>) : () -> !acc.private_type<memref<8xi32>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%bins = %bins_host, %p_in = %p_handle)
      : (memref<8xindex>, !acc.private_type<memref<8xi32>>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %p = acc.private_local %p_in : (!acc.private_type<memref<8xi32>>) -> memref<8xi32>
    scf.parallel (%l) = (%c0) to (%x) step (%c1) {
      scf.parallel (%i) = (%l) to (%c8) step (%x) {
        %old = memref.load %p[%i] : memref<8xi32>
        %new = arith.addi %old, %one : i32
        memref.store %new, %p[%i] : memref<8xi32>
        %bin = memref.load %bins[%i] : memref<8xindex>
        %count = memref.load %p[%bin] : memref<8xi32>
        %more = arith.addi %count, %one : i32
        memref.store %more, %p[%bin] : memref<8xi32>
      } {acc.par_dims = #acc<par_dims[sequential]>}
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    %b = acc.bounds extent(%c8 : index)
    acc.reduction_accumulate_array %p bounds(%b) <add> par_dims(#acc<par_dims[block_x, thread_x]>) : memref<8xi32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @complex_array
// CHECK: %[[ZERO:.*]] = complex.create
// CHECK: memref.store %[[ZERO]]
// CHECK-COUNT-2: gpu.all_reduce add
func.func @complex_array() {
  %p_handle = acc.privatize : () -> !acc.private_type<memref<4xcomplex<f32>>>
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%p_in = %p_handle)
      : (!acc.private_type<memref<4xcomplex<f32>>>) {
    %c4 = arith.constant 4 : index
    %p = acc.private_local %p_in : (!acc.private_type<memref<4xcomplex<f32>>>) -> memref<4xcomplex<f32>>
    %b = acc.bounds extent(%c4 : index)
    acc.reduction_accumulate_array %p bounds(%b) <add> par_dims(#acc<par_dims[block_x, thread_x]>) : memref<4xcomplex<f32>>
  } <{origin = "acc.parallel"}>
  return
}

// Only an update of the old value becomes atomic, and the sum that is used again stays.
// CHECK-LABEL: func @array_on_the_heap
// CHECK: %[[BINS:.*]] = memref.alloc
// CHECK: memref.store %c1_i32, %[[BINS]]
// CHECK: %[[NEW:.*]] = arith.addi
// CHECK-NEXT: memref.atomic_rmw addi %c1_i32, %[[BINS]]
// CHECK-NEXT: memref.store %[[NEW]], %arg0
// CHECK-NOT: gpu.all_reduce
// CHECK: gpu.terminator
func.func @array_on_the_heap(%last_host: memref<i32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%last = %last_host)
      : (memref<i32>) {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %bins = memref.alloc() : memref<8xi32>
    memref.store %one, %bins[%c0] : memref<8xi32>
    %old = memref.load %bins[%c0] : memref<8xi32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %bins[%c0] : memref<8xi32>
    memref.store %new, %last[] : memref<i32>
    %b = acc.bounds extent(%c8 : index)
    acc.reduction_accumulate_array %bins bounds(%b) <add> par_dims(#acc<par_dims[block_x, thread_x]>) : memref<8xi32>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @fir_array_on_the_heap
// CHECK: %[[ELEMENT:.*]] = fir.coordinate_of
// CHECK: acc.atomic.update %[[ELEMENT]]
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.addi
// CHECK-NOT: fir.store
// CHECK: gpu.terminator
func.func @fir_array_on_the_heap(%one_host: i32) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%one = %one_host)
      : (i32) {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %bins = fir.allocmem !fir.array<8xi32>
    %bin = fir.coordinate_of %bins, %c0 : (!fir.heap<!fir.array<8xi32>>, index) -> !fir.ref<i32>
    %old = fir.load %bin : !fir.ref<i32>
    %new = arith.addi %old, %one : i32
    fir.store %new to %bin : !fir.ref<i32>
    %b = acc.bounds extent(%c8 : index)
    acc.reduction_accumulate_array %bins bounds(%b) <add> par_dims(#acc<par_dims[block_x, thread_x]>) : !fir.heap<!fir.array<8xi32>>
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @clause_in_the_region
// CHECK: memref.load %arg0[]
func.func @clause_in_the_region(%r_host: memref<i32>) {
  %bx_size = arith.constant 2 : index
  %bx_width = acc.par_width %bx_size par_dim(#acc.par_dim<block_x>)
  %x_size = arith.constant 32 : index
  %x_width = acc.par_width %x_size par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%bx = %bx_width, %x = %x_width) ins(%r = %r_host)
      : (memref<i32>) {
    %own = acc.reduction varPtr(%r : memref<i32>) recipe(@add) -> memref<i32>
    %v = memref.load %own[] : memref<i32>
  } <{origin = "acc.parallel"}>
  return
}
acc.reduction.recipe @add : memref<i32> reduction_operator <add> init {
^bb0(%r: memref<i32>):
  acc.yield %r : memref<i32>
} combiner {
^bb0(%r: memref<i32>, %own: memref<i32>):
  acc.yield %r : memref<i32>
}
