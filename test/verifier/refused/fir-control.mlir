// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%x: f32) {
  // expected-error @below {{must be an integer}}
  fir.select %x : f32 [unit, ^bb1]
^bb1:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{invalid case alternative}}
  fir.select %n : i32 ["one", ^bb1]
^bb1:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{must have at least one successor}}
  "fir.select"(%n) <{operandSegmentSizes = array<i32: 1, 0, 0>}> {case_tags = [], target_operand_offsets = array<i32>} : (i32) -> ()
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{number of cases and targets don't match}}
  "fir.select"(%n)[^bb1, ^bb1] <{operandSegmentSizes = array<i32: 1, 0, 0>}> {case_tags = [unit], target_operand_offsets = array<i32: 0, 0>} : (i32) -> ()
^bb1:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{incorrect number of successor operand groups}}
  "fir.select"(%n)[^bb1] <{operandSegmentSizes = array<i32: 1, 0, 0>}> {case_tags = [unit], target_operand_offsets = array<i32: 0, 0>} : (i32) -> ()
^bb1:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{branch has 0 operands for successor #1, but target block has 1}}
  fir.select %n : i32 [1, ^bb1(%n : i32), unit, ^bb1]
^bb1(%k: i32):
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{type mismatch for bb argument #0 of successor #0}}
  fir.select_rank %n : i32 [unit, ^bb1(%n : i32)]
^bb1(%k: i64):
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{must be an integer, character, or logical}}
  fir.select_case %x : f32 [unit, ^bb1]
^bb1:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{incorrect select case attribute type}}
  "fir.select_case"(%n)[^bb1] <{operandSegmentSizes = array<i32: 1, 0, 0>}> {case_tags = [1], compare_operand_offsets = array<i32: 0>, target_operand_offsets = array<i32: 0>} : (i32) -> ()
^bb1:
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{must be a fir.class or fir.box type}}
  fir.select_type %ref : !fir.ref<f32> [unit, ^bb1]
^bb1:
  return
}

// -----

func.func @f(%sbox: !fir.box<f32>) {
  // expected-error @below {{selector must be polymorphic}}
  fir.select_type %sbox : !fir.box<f32> [unit, ^bb1]
^bb1:
  return
}

// -----

func.func @f(%cls: !fir.class<none>) {
  // expected-error @below {{default must be the last attribute}}
  fir.select_type %cls : !fir.class<none> [unit, ^bb1, #fir.type_is<i32>, ^bb1]
^bb1:
  return
}

// -----

func.func @f(%cls: !fir.class<none>) {
  // expected-error @below {{invalid type-case alternative}}
  fir.select_type %cls : !fir.class<none> [#fir.point, ^bb1]
^bb1:
  return
}

// -----

func.func @f(%b: i1, %x: f32) {
  // expected-error @below {{must have an else block if defining values}}
  %0 = fir.if %b -> f32 {
    fir.result %x : f32
  }
  return
}

// -----

func.func @f(%b: i1, %x: f32) {
  fir.if %b {
    // expected-error @below {{parent of result must have same arity}}
    fir.result %x : f32
  }
  return
}

// -----

func.func @f(%i: index, %j: index, %x: f32) {
  %0 = fir.do_loop %k = %i to %j step %i iter_args(%a = %x) -> (f32) {
    // expected-error @below {{types mismatch between result op and its parent}}
    fir.result %k : index
  }
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{expects number of region weights to match number of regions: 1 vs 2}}
  fir.if %b weights([1]) {
  }
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{branch weights cannot all be zero}}
  fir.if %b weights([0, 0]) {
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{expected body first argument to be an index argument for the induction variable}}
  "fir.do_loop"(%i, %j, %i) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>}> ({
^bb0(%k: i32):
    fir.result
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{unordered loop has no final value}}
  %0 = fir.do_loop %k = %i to %j step %i unordered -> index {
    fir.result %k : index
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{mismatch in number of loop-carried values and defined values}}
  %0 = "fir.do_loop"(%i, %j, %i) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>}> ({
^bb0(%k: index, %a: f32):
    fir.result %a : f32
  }) : (index, index, index) -> f32
  return
}

// -----

func.func @f(%i: index, %j: index, %x: f32) {
  // expected-error @below {{mismatch in number of basic block args and defined values}}
  %0 = "fir.do_loop"(%i, %j, %i, %x) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 1>}> ({
^bb0(%k: index):
    fir.result %x : f32
  }) : (index, index, index, f32) -> f32
  return
}

// -----

func.func @f(%i: index, %j: index, %n: i32) {
  // expected-error @below {{types mismatch between 0th iter operand and defined value}}
  %0 = "fir.do_loop"(%i, %j, %i, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 1>}> ({
^bb0(%k: index, %a: f32):
    fir.result %a : f32
  }) : (index, index, index, i32) -> f32
  return
}

// -----

func.func @f(%i: index, %j: index, %x: f32) {
  // expected-error @below {{types mismatch between 0th iter region arg and defined value}}
  %0 = "fir.do_loop"(%i, %j, %i, %x) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 1>}> ({
^bb0(%k: index, %a: i32):
    fir.result %x : f32
  }) : (index, index, index, f32) -> f32
  return
}

// -----

func.func @f(%i: index, %j: index, %ref: !fir.ref<f32>) {
  // expected-error @below {{mismatch in number of reduction variables and reduction attributes}}
  %0 = "fir.do_loop"(%i, %j, %i, %ref) <{finalValue, reduceAttrs = [], operandSegmentSizes = array<i32: 1, 1, 1, 1, 0>}> ({
^bb0(%k: index):
    fir.result %k : index
  }) : (index, index, index, !fir.ref<f32>) -> index
  return
}

// -----

func.func @f(%i: index, %j: index, %b: i1) {
  // expected-error @below {{expected body second argument to be an index argument for the induction variable}}
  %0 = "fir.iterate_while"(%i, %j, %i, %b) ({
^bb0(%k: index, %go: i32):
    fir.result %b : i1
  }) : (index, index, index, i1) -> i1
  return
}

// -----

func.func @f(%i: index, %j: index, %b: i1) {
  // expected-error @below {{result #0 expected to be index}}
  %0:2 = "fir.iterate_while"(%i, %j, %i, %b) <{finalValue}> ({
^bb0(%k: index, %go: i1):
    fir.result %go, %go : i1, i1
  }) : (index, index, index, i1) -> (i1, i1)
  return
}

// -----

func.func @f(%i: index, %j: index, %b: i1) {
  // expected-error @below {{result #0 expected to be i1}}
  %0 = "fir.iterate_while"(%i, %j, %i, %b) ({
^bb0(%k: index, %go: i1):
    fir.result %k : index
  }) : (index, index, index, i1) -> index
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be terminated by 'fir.do_concurrent.loop'}}
  fir.do_concurrent {
    fir.unreachable
  }
  return
}

// -----

func.func @f() {
  fir.do_concurrent {
    // expected-error @below {{needs at least one tuple element for lowerBound, upperBound and step}}
    "fir.do_concurrent.loop"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0>}> ({
    ^bb0:
    }) : () -> ()
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  fir.do_concurrent {
    // expected-error @below {{different number of tuple elements for lowerBound, upperBound or step}}
    "fir.do_concurrent.loop"(%i, %i, %j, %i) <{operandSegmentSizes = array<i32: 2, 1, 1, 0, 0>}> ({
    ^bb0(%k: index):
    }) : (index, index, index, index) -> ()
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  fir.do_concurrent {
    // expected-error @below {{expects the same number of induction variables: 2 as bound and step values: 1}}
    "fir.do_concurrent.loop"(%i, %j, %i) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>}> ({
    ^bb0(%k: index, %l: index):
    }) : (index, index, index) -> ()
  }
  return
}

// -----

func.func @f(%i: index, %j: index) {
  fir.do_concurrent {
    // expected-error @below {{expects arguments for the induction variable to be of index type}}
    "fir.do_concurrent.loop"(%i, %j, %i) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>}> ({
    ^bb0(%k: i32):
    }) : (index, index, index) -> ()
  }
  return
}

// -----

func.func @f(%i: index, %j: index, %ref: !fir.ref<f32>) {
  fir.do_concurrent {
    // expected-error @below {{mismatch in number of reduction variables and reduction attributes}}
    "fir.do_concurrent.loop"(%i, %j, %i, %ref) <{reduce_attrs = [], reduce_syms = [@sum], operandSegmentSizes = array<i32: 1, 1, 1, 0, 1>}> ({
    ^bb0(%k: index, %r: !fir.ref<f32>):
    }) : (index, index, index, !fir.ref<f32>) -> ()
  }
  return
}

// -----

fir.type_info @t : !fir.type<t{a:i32,v:!fir.array<3xf32>}> dispatch_table {
  // expected-error @below {{dispatch table must contain dt_entry}}
  fir.dt_component "a"
}

// -----

// expected-error @below {{type must be a fir.type}}
fir.type_info @t : i32

// -----

// expected-error @below {{parent_type must be a fir.type}}
fir.type_info @t extends i32 : !fir.type<t{a:i32,v:!fir.array<3xf32>}>
