// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{storage offset specified without the storage reference}}
  %0 = "fir.declare"(%ref) <{uniq_name = "a", storage_offset = 4 : ui64, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>}> : (!fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %mat: !fir.ref<!fir.array<2x3xf32>>) {
  // expected-error @below {{storage must be a vector}}
  %0 = fir.declare %ref storage(%mat[0]) {uniq_name = "a"} : (!fir.ref<f32>, !fir.ref<!fir.array<2x3xf32>>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %dyn: !fir.ref<!fir.array<?xf32>>) {
  // expected-error @below {{storage must have known extent}}
  %0 = fir.declare %ref storage(%dyn[0]) {uniq_name = "a"} : (!fir.ref<f32>, !fir.ref<!fir.array<?xf32>>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %arr: !fir.ref<!fir.array<3xf32>>) {
  // expected-error @below {{storage must be an array of i8 elements}}
  %0 = fir.declare %ref storage(%arr[0]) {uniq_name = "a"} : (!fir.ref<f32>, !fir.ref<!fir.array<3xf32>>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %common: !fir.ref<!fir.array<4xi8>>) {
  // expected-error @below {{storage offset exceeds the storage size}}
  %0 = fir.declare %ref storage(%common[5]) {uniq_name = "a"} : (!fir.ref<f32>, !fir.ref<!fir.array<4xi8>>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{second result type must match input memref type}}
  %0:2 = hlfir.declare %ref {uniq_name = "a"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<i32>)
  return
}

// -----

func.func @f(%dyn: !fir.ref<!fir.array<?xf32>>, %s1: !fir.shape<1>) {
  // expected-error @below {{first result type is inconsistent with variable properties: expected '!fir.box<!fir.array<?xf32>>'}}
  %0:2 = hlfir.declare %dyn(%s1) {uniq_name = "a"} : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>) -> (!fir.ref<!fir.array<3xf32>>, !fir.ref<!fir.array<?xf32>>)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{skip_rebox attribute must only be set when the input is a box}}
  %0:2 = hlfir.declare %ref skip_rebox {uniq_name = "a"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<f32>)
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %i: index) {
  // expected-error @below {{of character entity must have at most one length parameter}}
  %0 = fir.declare %str typeparams %i, %i {uniq_name = "a"} : (!fir.ref<!fir.char<1,4>>, index, index) -> !fir.ref<!fir.char<1,4>>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>) {
  // expected-error @below {{must be provided exactly one type parameter when its base is a character that is not a box}}
  %0 = fir.declare %str {uniq_name = "a"} : (!fir.ref<!fir.char<1,4>>) -> !fir.ref<!fir.char<1,4>>
  return
}

// -----

func.func @f(%pdt: !fir.ref<!fir.type<p(l:i32){a:i32}>>) {
  // expected-error @below {{must be provided all the derived type length parameters when the base is not a box}}
  %0 = fir.declare %pdt {uniq_name = "a"} : (!fir.ref<!fir.type<p(l:i32){a:i32}>>) -> !fir.ref<!fir.type<p(l:i32){a:i32}>>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, %i: index) {
  // expected-error @below {{has too many length parameters}}
  %0 = fir.declare %rec typeparams %i {uniq_name = "a"} : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, index) -> !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index) {
  // expected-error @below {{of numeric, logical, or assumed type entity must not have length parameters}}
  %0 = fir.declare %ref typeparams %i {uniq_name = "a"} : (!fir.ref<f32>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>) {
  // expected-error @below {{of array entity with a raw address base must have a shape operand that is a shape or shapeshift}}
  %0 = fir.declare %arr {uniq_name = "a"} : (!fir.ref<!fir.array<3xf32>>) -> !fir.ref<!fir.array<3xf32>>
  return
}

// -----

func.func @f(%alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %s1: !fir.shape<1>) {
  // expected-error @below {{for box address must not have a shape operand}}
  %0 = fir.declare %alloc(%s1) {uniq_name = "a"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, !fir.shape<1>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %s2: !fir.shape<2>) {
  // expected-error @below {{has conflicting shape and base operand ranks}}
  %0 = fir.declare %arr(%s2) {uniq_name = "a"} : (!fir.ref<!fir.array<3xf32>>, !fir.shape<2>) -> !fir.ref<!fir.array<3xf32>>
  return
}
