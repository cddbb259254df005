// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%i: index) {
  // expected-error @below {{shape type rank mismatch}}
  %0 = fir.shape %i : (index) -> !fir.shape<2>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{shift type rank mismatch}}
  %0 = fir.shift %i : (index) -> !fir.shift<2>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{incorrect number of args}}
  %0 = fir.shape_shift %i : (index) -> !fir.shapeshift<1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{requires a multiple of 2 args}}
  %0 = fir.shape_shift %i, %i, %i : (index, index, index) -> !fir.shapeshift<1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{shape type rank mismatch}}
  %0 = fir.shape_shift %i, %i : (index, index) -> !fir.shapeshift<2>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{incorrect number of args for triple}}
  %0 = fir.slice %i : (index) -> !fir.slice<1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{requires a multiple of 3 args}}
  %0 = fir.slice %i, %i, %i, %i : (index, index, index, index) -> !fir.slice<1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{slice type rank mismatch}}
  %0 = fir.slice %i, %i, %i : (index, index, index) -> !fir.slice<2>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index) {
  // expected-error @below {{must be a reference to an array}}
  %0 = fir.array_coor %ref %i : (!fir.ref<f32>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %sh1: !fir.shift<1>, %i: index) {
  // expected-error @below {{shift can only be provided with fir.box memref}}
  %0 = fir.array_coor %arr(%sh1) %i : (!fir.ref<!fir.array<3xf32>>, !fir.shift<1>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %s2: !fir.shape<2>) {
  // expected-error @below {{rank of dimension mismatched}}
  %0 = fir.array_load %arr(%s2) : (!fir.ref<!fir.array<3xf32>>, !fir.shape<2>) -> !fir.array<3xf32>
  return
}

// -----

func.func @f(%mat: !fir.ref<!fir.array<2x3xf32>>, %s2: !fir.shape<2>, %i: index) {
  // expected-error @below {{number of indices do not match dim rank}}
  %0 = fir.array_coor %mat(%s2) %i : (!fir.ref<!fir.array<2x3xf32>>, !fir.shape<2>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %sl2: !fir.slice<2>, %i: index) {
  // expected-error @below {{rank of dimension in slice mismatched}}
  %0 = fir.array_coor %box [%sl2] %i : (!fir.box<!fir.array<?xf32>>, !fir.slice<2>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %i: index) {
  // expected-error @below {{invalid type parameters}}
  %0 = fir.array_coor %box %i typeparams %i : (!fir.box<!fir.array<?xf32>>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%i: index, %box: !fir.box<!fir.array<?xf32>>) {
  %0 = fir.slice %i, %i, %i substr %i, %i : (index, index, index, index, index) -> !fir.slice<1>
  // expected-error @below {{array_coor cannot take a slice with substring}}
  %1 = fir.array_coor %box [%0] %i : (!fir.box<!fir.array<?xf32>>, !fir.slice<1>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>) {
  %0 = fir.undefined !fir.array<3xf32>
  // expected-error @below {{operand #0 must be result of a fir.array_load op}}
  fir.array_merge_store %0, %0 to %arr : !fir.array<3xf32>, !fir.array<3xf32>, !fir.ref<!fir.array<3xf32>>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %i: index, %n: i32, %ref: !fir.ref<f32>) {
  %0 = fir.array_load %arr : (!fir.ref<!fir.array<3xf32>>) -> !fir.array<3xf32>
  %1 = fir.slice %i, %i, %i path %n : (index, index, index, i32) -> !fir.slice<1>
  // expected-error @below {{referenced type is not an array}}
  fir.array_merge_store %0, %0 to %ref[%1] : !fir.array<3xf32>, !fir.array<3xf32>, !fir.ref<f32>, !fir.slice<1>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %mat: !fir.ref<!fir.array<2x3xf32>>) {
  %0 = fir.array_load %arr : (!fir.ref<!fir.array<3xf32>>) -> !fir.array<3xf32>
  // expected-error @below {{type of origin does not match memref element type}}
  fir.array_merge_store %0, %0 to %mat : !fir.array<3xf32>, !fir.array<3xf32>, !fir.ref<!fir.array<2x3xf32>>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %seq2: !fir.array<2x3xf32>) {
  %0 = fir.array_load %arr : (!fir.ref<!fir.array<3xf32>>) -> !fir.array<3xf32>
  // expected-error @below {{type of sequence does not match memref element type}}
  fir.array_merge_store %0, %seq2 to %arr : !fir.array<3xf32>, !fir.array<2x3xf32>, !fir.ref<!fir.array<3xf32>>
  return
}

// -----

func.func @f(%seq2: !fir.array<2x3xf32>, %i: index) {
  // expected-error @below {{number of indices != dimension of array}}
  %0 = fir.array_access %seq2, %i : (!fir.array<2x3xf32>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %i: index) {
  // expected-error @below {{return type does not match array}}
  %0 = fir.array_access %seq, %i : (!fir.array<3xf32>, index) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %i: index) {
  // expected-error @below {{return type and/or indices do not type check}}
  %0 = fir.array_access %seq, %i, %i : (!fir.array<3xf32>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %f: !fir.field) {
  // expected-error @below {{return type and/or indices do not type check}}
  %0 = fir.array_access %seq, %f : (!fir.array<3xf32>, !fir.field) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%i: index) {
  %0 = fir.undefined !fir.array<3xf32>
  // expected-error @below {{argument #0 must be result of fir.array_load}}
  %1 = fir.array_fetch %0, %i : (!fir.array<3xf32>, index) -> f32
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %ref: !fir.ref<f32>, %i: index) {
  // expected-error @below {{does not support reference type for merge}}
  %0 = fir.array_update %seq, %ref, %i : (!fir.array<3xf32>, !fir.ref<f32>, index) -> !fir.array<3xf32>
  return
}

// -----

func.func @f(%seq2: !fir.array<2x3xf32>, %x: f32, %i: index) {
  // expected-error @below {{number of indices != dimension of array}}
  %0 = fir.array_update %seq2, %x, %i : (!fir.array<2x3xf32>, f32, index) -> !fir.array<2x3xf32>
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %n: i32, %i: index) {
  // expected-error @below {{merged value does not have element type}}
  %0 = fir.array_update %seq, %n, %i : (!fir.array<3xf32>, i32, index) -> !fir.array<3xf32>
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %x: f32, %i: index) {
  // expected-error @below {{merged value and/or indices do not type check}}
  %0 = fir.array_update %seq, %x, %i, %i : (!fir.array<3xf32>, f32, index, index) -> !fir.array<3xf32>
  return
}

// -----

func.func @f(%seq2: !fir.array<2x3xf32>, %i: index) {
  // expected-error @below {{number of indices must match array dimension}}
  %0:2 = fir.array_modify %seq2, %i : (!fir.array<2x3xf32>, index) -> (!fir.ref<f32>, !fir.array<2x3xf32>)
  return
}

// -----

func.func @f(%a: !fir.array<?xf32>, %x: f32) {
  // expected-error @below {{must have constant shape and size}}
  %0 = fir.insert_on_range %a, %x from (0) to (1) : (!fir.array<?xf32>, f32) -> !fir.array<?xf32>
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %x: f32) {
  // expected-error @below {{has uneven number of values in ranges}}
  %0 = "fir.insert_on_range"(%seq, %x) <{coor = dense<[0, 1, 2]> : tensor<3xindex>}> : (!fir.array<3xf32>, f32) -> !fir.array<3xf32>
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %x: f32) {
  // expected-error @below {{negative range bound}}
  %0 = fir.insert_on_range %seq, %x from (-1) to (1) : (!fir.array<3xf32>, f32) -> !fir.array<3xf32>
  return
}

// -----

func.func @f(%seq2: !fir.array<2x3xf32>, %x: f32) {
  // expected-error @below {{empty range}}
  %0 = fir.insert_on_range %seq2, %x from (0, 2) to (1, 1) : (!fir.array<2x3xf32>, f32) -> !fir.array<2x3xf32>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  // expected-error @below {{'innermost' is invalid for 1D arrays, use 'whole' instead}}
  %0 = fir.pack_array %box heap innermost : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  // expected-error @below {{array of SafeTempArrayCopyAttr attributes with at least 1 elements}}
  %0 = "fir.pack_array"(%box) <{is_safe = []}> : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  %0 = fir.pack_array %box heap whole : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
  // expected-error @below {{the pack operation uses different memory for the temporary (stack vs heap)}}
  fir.unpack_array %0 to %box stack : !fir.box<!fir.array<?xf32>>
  return
}
