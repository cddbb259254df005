// What a spelling cannot express is an error at the op, and nothing is dropped.
// RUN: fir-opt-py %s --split-input-file --verify-diagnostics --syntax=22
// RUN: fir-opt-py %s --split-input-file --verify-diagnostics --syntax=main
// RUN: not fir-opt-py %s --split-input-file --syntax=main 2>&1 | FileCheck %s
// RUN: fir-opt-py %s --split-input-file --syntax=latest

// CHECK: error: 'fir.eqv' op cannot be written in the syntax 'main'; use --syntax=latest
func.func @op(%n: i32) {
  // expected-error@+1 {{'fir.eqv' op cannot be written}}
  %0 = fir.eqv %n, %n : i32
  return
}

// -----
func.func @attribute(%b: !fir.box<f32>) {
  %0 = fir.rebox %b : (!fir.box<f32>) -> !fir.box<f32>
  // expected-error@+1 {{'fir.rebox' op has 'optional', which cannot be written}}
  %1 = fir.rebox %b optional : (!fir.box<f32>) -> !fir.box<f32>
  return
}

// -----
func.func @operand_type(%n: i32) {
  // expected-error@+1 {{'fir.do_loop' op has 'lowerBound' of type 'i32', which}}
  fir.do_loop %i = %n to %n step %n : i32 {
  }
  return
}

// -----
func.func @operand_count(%n: i32) {
  // expected-error@+1 {{'omp.parallel' op has several 'num_threads' values, which}}
  omp.parallel num_threads(%n, %n : i32, i32) {
    omp.terminator
  }
  return
}

// -----
// expected-error@+1 {{'fir.global' op has 'corank', which}}
fir.global @type_inside_a_type : !fir.type<t{c:!fir.box<!fir.heap<i32>, corank:1>}>

// -----
func.func @enum_word() {
  // expected-error@+1 {{'fir.call' op has 'intrinsic', which}}
  fir.call @f() proc_attrs<intrinsic> : () -> ()
  return
}

// -----
// expected-error@+1 {{'func.func' op has 'implicit' in '#omp.declaretarget', which}}
func.func private @parameter() attributes {omp.declare_target = #omp.declaretarget<implicit = true>}

// -----
// expected-error@+1 {{'module' op has '#omp.integer_wrap_around', which}}
module attributes {omp.integer_wrap_around = #omp.integer_wrap_around<integer_wrap_around = true>} {
}
