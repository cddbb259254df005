// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%x: f32) {
  // expected-error @below {{expected 2 operands, but found 1}}
  "fir.store"(%x) : (f32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected 1 or more operands, but found 0}}
  %0 = "fir.coordinate_of"() <{baseType = !fir.ref<f32>}> : () -> !fir.ref<f32>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %i: index) {
  // expected-error @below {{expected 3 results}}
  %0 = "fir.box_dims"(%box, %i) : (!fir.box<!fir.array<?xf32>>, index) -> index
  return
}

// -----

func.func @f() {
  // expected-error @below {{requires 0 successors but found 1}}
  "fir.unreachable"()[^bb1] : () -> ()
^bb1:
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{operand count (1) does not match with the total size (2) specified in attribute 'operandSegmentSizes'}}
  %0 = "fir.alloca"(%i) <{in_type = f32, operandSegmentSizes = array<i32: 1, 1>}> : (index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %s1: !fir.shape<1>) {
  // expected-error @below {{operand group starting at #1 requires 0 or 1 element, but found 2}}
  %0 = "fir.embox"(%arr, %s1, %s1) <{operandSegmentSizes = array<i32: 1, 2, 0, 0, 0>}> : (!fir.ref<!fir.array<3xf32>>, !fir.shape<1>, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{requires attribute 'uniq_name'}}
  %0 = fir.declare %ref : (!fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{attribute 'uniq_name' failed to satisfy constraint}}
  %0 = fir.declare %ref {uniq_name = 1} : (!fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{attribute 'dummy_arg_no' failed to satisfy constraint: 32-bit unsigned integer attribute}}
  %0 = "fir.declare"(%ref) <{uniq_name = "a", dummy_arg_no = 1 : i32, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>}> : (!fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) {
  // expected-error @below {{field}}
  %0 = "fir.box_offset"(%alloc) <{field = 2 : i32}> : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{attribute 'data_attr' failed to satisfy constraint}}
  cuf.free %ref : !fir.ref<f32> {data_attr = #fir.var_attrs<target>}
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{attribute 'arg_attrs' failed to satisfy constraint}}
  "fir.call"(%x) <{callee = @f, arg_attrs = [1]}> : (f32) -> ()
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{operand #0 must be any box, but got 'f32'}}
  %0 = fir.box_addr %x : (f32) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error @below {{operand #1 must be variadic of any integer, but got 'f32'}}
  %0 = fir.shape %i, %x : (index, f32) -> !fir.shape<2>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  // expected-error @below {{result #0 must be any code or data reference, but got 'f32'}}
  %0 = fir.box_addr %box : (!fir.box<!fir.array<?xf32>>) -> f32
  return
}

// -----

func.func @f(%x: f32, %dyn: !fir.ref<!fir.array<?xf32>>) {
  // expected-error @below {{operand #1 must be any HLFIR variable type}}
  hlfir.assign %x to %dyn : f32, !fir.ref<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{requires the same type for all operands and results}}
  %0 = "fir.no_reassoc"(%x) : (f32) -> f64
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %box2: !fir.box<!fir.array<?x?xf32>>) {
  // expected-error @below {{requires all operands to have the same type}}
  "fir.unpack_array"(%box, %box2) : (!fir.box<!fir.array<?xf32>>, !fir.box<!fir.array<?x?xf32>>) -> ()
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  // expected-error @below {{failed to verify that all of {array, result} have same type}}
  %0 = "fir.pack_array"(%box) : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?x?xf32>>
  return
}
