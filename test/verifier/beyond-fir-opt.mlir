// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

// What `fir-opt` 22 crashes on, refuses without a word or in other words, or cannot read.

func.func @f() {
  // expected-error @below {{requires a callee}}
  "fir.call"() : () -> ()
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) {
  // expected-error @below {{'field_indices' does not fit the operands}}
  %0 = "fir.coordinate_of"(%rec) <{baseType = !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, field_indices = array<i32: -2147483648>}> : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %i: index) {
  // expected-error @below {{'is_triplet' does not fit the indices}}
  %0 = "hlfir.designate"(%arr, %i) <{is_triplet = array<i1: true>, operandSegmentSizes = array<i32: 1, 0, 1, 0, 0, 0>}> : (!fir.ref<!fir.array<3xf32>>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index) {
  // expected-error @below {{not a reference to a character}}
  %0 = fir.emboxchar %ref, %i : (!fir.ref<f32>, index) -> !fir.boxchar<1>
  return
}

// -----

func.func @f(%p: () -> (), %ref: !fir.ref<f32>) {
  // expected-error @below {{host must be a reference to a tuple}}
  %0 = fir.emboxproc %p, %ref : (() -> (), !fir.ref<f32>) -> !fir.boxproc<() -> ()>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @below {{requires a comparison's number as attribute 'predicate'}}
  %0 = "fir.cmpc"(%z, %z) : (complex<f32>, complex<f32>) -> i1
  return
}

// -----

func.func @f() {
  // expected-error @below {{requires integer attribute 'size'}}
  %0 = "fir.string_lit"() {value = "a"} : () -> !fir.char<1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{requires attribute 'value' or 'xlist'}}
  %0 = "fir.string_lit"() {size = 1} : () -> !fir.char<1>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{attribute 'uniq_name' failed to satisfy constraint: string attribute}}
  %0 = "fir.declare"(%ref) <{uniq_name = dense<(1.0, 2.0)> : tensor<complex<f32>>, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>}> : (!fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{requires array attribute 'case_tags'}}
  "fir.select"(%n)[^bb1] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^bb1:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{requires dense i32 array attribute 'target_operand_offsets'}}
  "fir.select"(%n)[^bb1] <{operandSegmentSizes = array<i32: 1, 0, 0>}> {case_tags = [unit]} : (i32) -> ()
^bb1:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{'target_operand_offsets' does not fit the operands}}
  "fir.select"(%n)[^bb1] <{operandSegmentSizes = array<i32: 1, 0, 0>}> {case_tags = [unit], target_operand_offsets = array<i32: 1>} : (i32) -> ()
^bb1:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{has a case with the wrong operands}}
  "fir.select_case"(%n)[^bb1] <{operandSegmentSizes = array<i32: 1, 0, 0>}> {case_tags = [#fir.point], compare_operand_offsets = array<i32: 0>, target_operand_offsets = array<i32: 0>} : (i32) -> ()
^bb1:
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %l2: !hlfir.expr<?x?x!fir.logical<4>>) {
  // expected-error @below {{MASK must be conformable to ARRAY}}
  %0 = hlfir.sum %e1 mask %l2 : (!hlfir.expr<?xf32>, !hlfir.expr<?x?x!fir.logical<4>>) -> f32
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expect data entry/exit operation or acc.getdeviceptr as defining op}}
  acc.serial dataOperands(%ref : !fir.ref<f32>) {
    acc.yield
  }
  return
}

// -----

func.func @f(%n: i32) {
  %0 = omp.new_cli
  %1 = omp.new_cli
  %2 = omp.new_cli
  omp.canonical_loop(%0) %k : i32 in range(%n) {
    omp.terminator
  }
  omp.tile (%1, %2) <- (%0) sizes(%n : i32)
  // expected-error @below {{currently only supports omp.canonical_loop as applyee}}
  omp.tile <- (%1, %2) sizes(%n, %n : i32, i32)
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{must represent at least one range}}
  %0 = "omp.iterator"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> ({
    omp.yield(%x : f32)
  }) : () -> !omp.iterated<f32>
  return
}

// -----

func.func @f(%i: index, %j: index, %x: f32) {
  // expected-error @below {{expects a range for each block argument, and of its type}}
  %0 = "omp.iterator"(%i, %j, %i) <{operandSegmentSizes = array<i32: 1, 1, 1>}> ({
^bb0(%k: i32):
    omp.yield(%x : f32)
  }) : (index, index, index) -> !omp.iterated<f32>
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{must yield one value of its result's element type}}
  %0 = omp.iterator(%k: index) = (%i to %j step %i) {
    omp.yield(%k : index)
  } -> !omp.iterated<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{dyn_groupprivate modifiers require a size operand}}
  omp.teams {
    omp.terminator
  } {dyn_groupprivate_fallback = #omp<fallback_modifier(abort)>}
  return
}
