// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

// The ops of LLVM main's way from OpenACC to a GPU, which `fir-opt` 22 does not have.

func.func @f(%i: index) {
  // expected-error @below {{launch arguments must be results of acc.par_width operations}}
  acc.compute_region launch(%a = %i) {
    acc.yield
  } {origin = "acc.parallel"}
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected 1 block arguments (launch + input), got 0}}
  "acc.compute_region"(%ref) <{origin = "acc.serial", operandSegmentSizes = array<i32: 0, 1, 0>}> ({
    acc.yield
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%x: f32, %ref: !fir.ref<f32>) {
  // expected-note @below {{required by region isolation constraints}}
  "acc.compute_region"() <{origin = "acc.serial", operandSegmentSizes = array<i32: 0, 0, 0>}> ({
    // expected-error @below {{using value defined outside the region}}
    fir.store %x to %ref : !fir.ref<f32>
    acc.yield
  }) : () -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{async-only cannot appear with async operand}}
  "acc.kernel_environment"(%n) <{asyncOnly, operandSegmentSizes = array<i32: 0, 1, 0>}> ({
^bb0:
  }) : (i32) -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{wait-only cannot appear with wait operands or devnum}}
  "acc.kernel_environment"(%n) <{waitOnly, operandSegmentSizes = array<i32: 0, 0, 1>}> ({
^bb0:
  }) : (i32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{num_copies must be positive}}
  %0 = "acc.gpu_shared_memory"() <{num_copies = 0, static_upper_bound_bytes = 16}> : () -> memref<4xf32, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{must both be present or both be absent}}
  %0 = "acc.gpu_shared_memory"() <{dynamic_shared_memory_fixed_bytes = 0, num_copies = 1, static_upper_bound_bytes = 16}> : () -> memref<4xf32, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{dynamic_shared_memory_scaling_bytes must be non-negative}}
  %0 = "acc.gpu_shared_memory"() <{dynamic_shared_memory_fixed_bytes = 0, dynamic_shared_memory_scaling_bytes = -1, num_copies = 1, static_upper_bound_bytes = 16}> : () -> memref<4xf32, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{result memref must use #gpu.address_space<workgroup>}}
  %0 = "acc.gpu_shared_memory"() <{num_copies = 1, static_upper_bound_bytes = 16}> : () -> memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{region needs to have at least one block}}
  "acc.predicate_region"() ({
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{region cannot have any arguments}}
  "acc.predicate_region"() ({
^bb0(%k: index):
  }) : () -> ()
  return
}

// -----

func.func @f(%x: f32, %ref: !fir.ref<f32>) {
  // expected-error @below {{must be nested within an acc.compute_region operation}}
  acc.predicate_region {
    fir.store %x to %ref : !fir.ref<f32>
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{region must yield exactly one value (private storage)}}
  %0 = acc.reduction_init %ref <add> : !fir.ref<f32> {
    acc.yield
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %iref: !fir.ref<i32>) {
  // expected-error @below {{yielded value type must match var type}}
  %0 = acc.reduction_init %ref <add> : !fir.ref<f32> {
    acc.yield %iref : !fir.ref<i32>
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %cell: memref<f32>) {
  // expected-error @below {{destination and source of different types must be ranked memrefs}}
  acc.reduction_combine %ref into %cell <add> : memref<f32>, !fir.ref<f32>
  return
}

// -----

func.func @f(%mem: memref<4xf32>, %cell: memref<f32>) {
  // expected-error @below {{destination and source must have the same shape}}
  acc.reduction_combine %mem into %cell <add> : memref<f32>, memref<4xf32>
  return
}

// -----

func.func @f(%far: memref<f32, 1>, %cell: memref<f32>) {
  // expected-error @below {{destination and source must be in the same memory space}}
  acc.reduction_combine %far into %cell <add> : memref<f32>, memref<f32, 1>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %ref2: !fir.ref<f32>, %x: f32) {
  // expected-error @below {{region must be terminated by acc.yield with no operands}}
  acc.reduction_combine_region %ref into %ref2 : !fir.ref<f32> {
    acc.yield %x : f32
  }
  return
}

// -----

func.func @f(%x: f32, %ptr: !llvm.ptr) {
  // expected-error @below {{pointer-like destination must have an element type}}
  acc.reduction_accumulate %x to %ptr <add> par_dims(#acc<par_dims[thread_x]>) : f32 -> !llvm.ptr
  return
}

// -----

func.func @f(%n: i32, %cell: memref<f32>) {
  // expected-error @below {{pointer-like element type must match value type}}
  acc.reduction_accumulate %n to %cell <add> par_dims(#acc<par_dims[thread_x]>) : i32 -> memref<f32>
  return
}

// -----

func.func @f(%mem: memref<4xf32>, %bnd: !acc.data_bounds_ty) {
  // expected-error @below {{par_dims must specify at least one parallel dimension}}
  acc.reduction_accumulate_array %mem bounds(%bnd) <add> par_dims(#acc<par_dims[]>) : memref<4xf32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{varType must capture the element type of var}}
  %0 = acc.map_info varPtr(%ref : !fir.ref<f32>) varType(!fir.ref<f32>) descKind(none) mapFlags(to) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) {
  // expected-error @below {{desc requires a descKind other than none}}
  %0 = acc.map_info varPtr(%ref : !fir.ref<f32>) varType(f32) desc(%alloc : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) descKind(none) mapFlags(to) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %bnd: !acc.data_bounds_ty) {
  // expected-error @below {{bounds require descKind openacc}}
  %0 = acc.map_info varPtr(%arr : !fir.ref<!fir.array<3xf32>>) varType(f32) bounds(%bnd) descKind(cfi) mapFlags(to) -> !fir.ref<!fir.array<3xf32>>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{elementSize must be non-negative}}
  %0 = acc.map_info varPtr(%ref : !fir.ref<f32>) varType(f32) elementSize(-4) descKind(none) mapFlags(to) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = arith.constant -2 : i64
  // expected-error @below {{size must be -1, 0, or a positive byte count}}
  %1 = acc.map_info varPtr(%ref : !fir.ref<f32>) varType(f32) size(%0 : i64) descKind(none) mapFlags(to) -> !fir.ref<f32>
  return
}
