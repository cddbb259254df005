// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%n: i32, %ref: !fir.ref<f32>) {
  // expected-error @below {{team and team_number must not be provided at the same time}}
  %0 = "mif.num_images"(%n, %ref) <{operandSegmentSizes = array<i32: 1, 1>}> : (i32, !fir.ref<f32>) -> i32
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{`dim` must be provied at the same time as the `coarray` argument.}}
  %0 = "mif.this_image"(%n) <{operandSegmentSizes = array<i32: 0, 1, 0>}> : (i32) -> i32
  return
}

// -----

func.func @f(%box2: !fir.box<!fir.array<?x?xf32>>) {
  // expected-error @below {{`image_set` must be a boxed integer expression of rank 1.}}
  "mif.sync_images"(%box2) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (!fir.box<!fir.array<?x?xf32>>) -> ()
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  // expected-error @below {{`image_set` must be a boxed array of integer.}}
  "mif.sync_images"(%box) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (!fir.box<!fir.array<?xf32>>) -> ()
  return
}

// -----

func.func @f(%sbox: !fir.box<f32>) {
  // expected-error @below {{`image_set` must be a boxed scalar integer expression.}}
  "mif.sync_images"(%sbox) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (!fir.box<f32>) -> ()
  return
}

// -----

func.func @f(%a: !fir.box<none>, %n: i32) {
  // expected-error @below {{`A` cannot be polymorphic.}}
  "mif.co_broadcast"(%a, %n) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (!fir.box<none>, i32) -> ()
  return
}

// -----

func.func @f(%a: !fir.box<complex<f32>>) {
  // expected-error @below {{`A` shall be of type integer, real or character.}}
  "mif.co_max"(%a) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (!fir.box<complex<f32>>) -> ()
  return
}

// -----

func.func @f(%a: !fir.box<!fir.logical<4>>) {
  // expected-error @below {{`A` shall be of numeric type.}}
  "mif.co_sum"(%a) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (!fir.box<!fir.logical<4>>) -> ()
  return
}
