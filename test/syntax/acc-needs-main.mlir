// RUN: fir-opt-py --split-input-file --verify-diagnostics --syntax=22 %s
// RUN: fir-opt-py --split-input-file --verify-diagnostics --syntax=22 --mlir-print-op-generic %s

func.func @f(%n: index) {
  %0 = acc.bounds extent(%n : index) strideInBytes(true)
  // expected-error@+1 {{'acc.bounds' op has 'sourceExtent', which cannot be written in LLVM 22's syntax}}
  %1 = acc.bounds extent(%n : index) sourceExtent(%n : index)
  return
}

// -----
// expected-error@+1 {{'acc.par_width' op cannot be written in LLVM 22's syntax}}
%0 = acc.par_width par_dim(#acc.par_dim<block_x>)

// -----
// expected-error@+1 {{'acc.compute_region' op cannot be written in LLVM 22's syntax}}
acc.compute_region {
} <{origin = "acc.serial"}>

// -----
// expected-error@+1 {{'acc.wait' op has '#acc.chunk_size', which cannot be written}}
acc.wait attributes {acc.chunk_size = #acc.chunk_size<2>}

// -----
// expected-error@+1 {{'arith.constant' op has '#acc.par_dims', which cannot be written}}
%0 = arith.constant {acc.par_dims = #acc<par_dims[]>} 1 : i8

// -----
// expected-error@+1 {{'func.func' op has '!acc.private_type', which cannot be written}}
func.func private @f(!acc.private_type<memref<i8>>)

// -----
// expected-error@+1 {{'acc.reduction.recipe' op has 'minimumf', which cannot be written}}
acc.reduction.recipe @least : f32 reduction_operator <minimumf> init {
^bb0(%a: f32):
  acc.yield %a : f32
} combiner {
^bb0(%a: f32, %b: f32):
  acc.yield %b : f32
}
