// RUN: %python %root/test/syntax/roundtrip.py %s
// The code-generation ops, with and without each optional part.

#loc = loc("x.f90":9:2)
#loc1 = loc(unknown)
module {
  func.func @regions(%arg0: index, %arg1: !fir.ref<i32>, %arg2: !gpu.async.token, %arg3: (i32) -> i32) {
    %0 = acc.par_width par_dim(#acc.par_dim<sequential>)
    %1 = acc.par_width %arg0 par_dim(#acc.par_dim<block_z>) {note}
    acc.compute_region {
      acc.yield
    } <{origin = "acc.serial"}>
    %2 = acc.compute_region launch(%arg4 = %0, %arg5 = %1) -> index {
      acc.predicate_region {
        %5 = arith.addi %arg4, %arg5 : index
      } {acc.active_par_dims = #acc<active_par_dims[]>, acc.gpu_block_redundant = #acc.gpu_block_redundant}
      acc.yield %arg5 : index
    } <{origin = "acc.kernels"}>
    %3:2 = acc.compute_region stream(%arg2 : !gpu.async.token) launch(%arg4 = %1) ins(%arg5 = %arg1, %arg6 = %arg0) : (!fir.ref<i32>, index) -> (!fir.ref<i32>, index) {
      scf.for %arg7 = %arg4 to %arg6 step %arg6 {
      } {acc.chunk_size = #acc.chunk_size<-1>, acc.par_dims = #acc<par_dims[thread_x, block_y, thread_x]>}
      acc.yield %arg5, %arg6 : !fir.ref<i32>, index
    } <{kernel_func_name = @kernel, kernel_module_name = @"device code", origin = "acc.parallel"}> {note}
    %4 = acc.compute_region ins(%arg4 = %arg3) : ((i32) -> i32) -> ((i32) -> i32) {
      acc.yield %arg4 : (i32) -> i32
    } <{origin = "acc.routine"}>
    return
  }
  func.func @storage(%arg0: index) {
    %0 = acc.privatize : () -> !acc.private_type<!fir.ref<f32>>
    %1 = acc.privatize(%arg0, %arg0) par_dims(#acc<par_dims[block_x, thread_y]>) {note} : (index, index) -> !acc.private_type<memref<?x?xi8>>
    %2 = acc.privatize par_dims(#acc<par_dims[]>) : () -> !acc.private_type<memref<i8>>
    %3 = acc.private_local %0 {note} : (!acc.private_type<!fir.ref<f32>>) -> !fir.ref<f32>
    %4 = acc.unwrap_private %1 {note} : !acc.private_type<memref<?x?xi8>> to memref<?x?xi8>
    %5 = acc.gpu_shared_memory <num_copies = 2, static_upper_bound_bytes = 64> : () -> memref<8xf32, #gpu.address_space<workgroup>>
    %6 = acc.gpu_shared_memory(%arg0) <num_copies = 1, static_upper_bound_bytes = 96, dynamic_shared_memory_scaling_bytes = 8, dynamic_shared_memory_fixed_bytes = 0> {note} : (index) -> memref<?xf64, #gpu.address_space<workgroup>>
    return
  }
  func.func @reductions(%arg0: !fir.ref<f32>, %arg1: f32, %arg2: !acc.data_bounds_ty, %arg3: memref<2xi8>, %arg4: memref<2xi8, strided<[4]>>) {
    %0 = acc.reduction_init %arg0 <mul> : !fir.ref<f32> {
      acc.yield %arg0 : !fir.ref<f32>
    }
    %1 = acc.reduction_init %arg3 bounds(%arg2, %arg2) <xor> : memref<2xi8> {
      acc.yield %arg3 : memref<2xi8>
    } {note}
    acc.reduction_accumulate %arg1 to %0 <mul> par_dims(#acc<par_dims[thread_z]>) : f32 -> !fir.ref<f32> {note}
    acc.reduction_accumulate_array %1 bounds(%arg2) <xor> par_dims(#acc<par_dims[thread_x]>) : memref<2xi8> {note}
    acc.reduction_combine %0 into %arg0 <mul> : !fir.ref<f32>
    acc.reduction_combine %1 into %arg4 <xor> par_dims(#acc<par_dims[block_x]>) : memref<2xi8, strided<[4]>>, memref<2xi8> {note}
    acc.reduction_combine_region %0 into %arg0 : !fir.ref<f32> {
      fir.store %arg1 to %arg0 : !fir.ref<f32>
    }
    acc.reduction_combine_region %1 into %arg4 : memref<2xi8>, memref<2xi8, strided<[4]>> {
    } {acc.par_dims = #acc<par_dims[block_x]>}
    return
  }
  func.func @maps(%arg0: !fir.ref<i32>, %arg1: !fir.box<i32>, %arg2: !fir.ref<!fir.ptr<i32>>, %arg3: !acc.data_bounds_ty, %arg4: i64, %arg5: !acc.private_type<memref<i8>>, %arg6: !llvm.ptr) {
    %0 = acc.map_info varPtr(%arg0 : !fir.ref<i32>) descKind(none) mapFlags(none) -> !fir.ref<i32>
    %1 = acc.map_info var(%arg1 : !fir.box<i32>) descKind(cfi) mapFlags(to,from,delete,ptr_and_obj,private,literal,implicit,devptr,managed_devptr,no_create) -> !fir.box<i32>
    %2 = acc.map_info varPtr(%arg6 : !llvm.ptr) varType(f32) varPtrPtr(%arg2 : !fir.ref<!fir.ptr<i32>>) desc(%arg1 : !fir.box<i32>) bounds(%arg3, %arg3) size(%arg4 : i64) elementSize(4) name("x%y") exitLoc(#loc) descKind(cfi,memref,openacc) mapFlags(if_present,present,descriptor,reduction,attach,detach) -> !llvm.ptr {note}
    %3 = acc.map_info varPtr(%arg5 : !acc.private_type<memref<i8>>) elementSize(0) exitLoc(#loc1) descKind(none) mapFlags(gang_private,worker_private,vector_private,init_zero,device_resident) -> !acc.private_type<memref<i8>>
    return
  }
}
