// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @below {{must be the last operation in the parent block}}
  fir.unreachable
  return
}

// -----

func.func @f() {
  // expected-error @below {{block with no terminator}}
  %0 = fir.undefined i32
}

// -----

func.func @f() {
  acc.serial {
    // expected-error @below {{block with no terminator}}
    %0 = arith.constant 0 : i32
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{empty block: expect at least a terminator}}
  "omp.master"() ({
^bb0:
  }) : () -> ()
  return
}

// -----

func.func @f(%b: i1) {
  // expected-note @below {{in custom textual format, the absence of terminator implies 'fir.result'}}
  // expected-error @below {{expects regions to end with 'fir.result', found 'fir.unreachable'}}
  "fir.if"(%b) ({
    fir.unreachable
  }, {}) : (i1) -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{expects parent op 'fir.global'}}
  fir.has_value %n : i32
}

// -----

func.func @f() {
  // expected-error @below {{expects parent op to be one of 'fir.if, fir.do_loop, fir.iterate_while'}}
  fir.result
}

// -----

func.func @f() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  fir.global @g : i32
  return
}

// -----

// expected-error @below {{visibility expected to be one of ["public", "private", "nested"]}}
fir.global @g {sym_visibility = "hidden"} : i32

// -----

func.func @f(%b: i1) {
  // expected-error @below {{region #0 ('thenRegion') failed to verify constraint: region with 1 blocks}}
  "fir.if"(%b) ({}, {}) : (i1) -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{region #0 ('region') failed to verify constraint: region with at least 1 blocks}}
  "mif.change_team"(%ref) <{operandSegmentSizes = array<i32: 1, 0, 0>}> ({
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{expects region #0 to have 0 or 1 blocks}}
  "fir.do_loop"(%i, %i, %i) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>}> ({
^bb0(%k: index):
    fir.result
^bb1:
    fir.result
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{region #0 should have no arguments}}
  "fir.if"(%b) ({
^bb0(%k: index):
    fir.result
  }, {}) : (i1) -> ()
  return
}

// -----

fir.global @g : i32 {
  // expected-error @below {{requires an ancestor op with AutomaticAllocationScope trait}}
  %0 = memref.alloca() : memref<i32>
  %1 = fir.undefined i32
  fir.has_value %1 : i32
}
