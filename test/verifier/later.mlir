// The checks of ops that LLVM 22 lacks.
// RUN: fir-opt-py %s --split-input-file --verify-diagnostics

func.func @f(%n: i32) {
  // expected-error@+1 {{requires types of the same size in bits}}
  %0 = fir.bitcast %n : (i32) -> !fir.char<1>
  return
}

// -----
func.func @f(%p: !fir.ref<i32>) {
  // expected-error@+1 {{takes only integers, reals, logicals and single characters}}
  %0 = fir.bitcast %p : (!fir.ref<i32>) -> i64
  return
}

// -----
func.func @f(%p: !fir.ref<f32>) {
  // expected-error@+1 {{result must be a box of an array of known rank}}
  %0 = fir.create_box %p lbs() extents() strides() : (!fir.ref<f32>) -> !fir.box<f32>
  return
}

// -----
func.func @f(%p: !fir.ref<!fir.array<?xf32>>, %n: index) {
  // expected-error@+1 {{requires a lower bound, an extent and a stride for each dimension}}
  %0 = fir.create_box %p lbs(%n) extents(%n) strides() : (!fir.ref<!fir.array<?xf32>>, index, index) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----
func.func @f(%s: !fir.shape<2>) {
  // expected-error@+1 {{requires one result for each dimension of the shape}}
  %0 = fir.shape_extents %s : (!fir.shape<2>) -> index
  return
}

// -----
func.func @f(%n: i32, %i: index) {
  // expected-error@+1 {{expected final value to have the same type as the loop control}}
  %0 = fir.do_loop %k = %n to %n step %n -> index : i32 {
    fir.result %i : index
  }
  return
}

// -----
func.func @f(%n: i32) {
  // expected-error@+1 {{expected induction variable to have the same type as the loop control}}
  "fir.do_loop"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>}> ({
  ^bb0(%i: index):
    fir.result
  }) : (i32, i32, i32) -> ()
  return
}

// -----
func.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{but not both}}
  omp.error severity(fatal) message("x") message_expr(%p : !llvm.ptr)
  return
}

// -----
func.func @f() {
  // expected-error@+1 {{cannot have both 'inbranch' and 'notinbranch'}}
  omp.declare_simd inbranch notinbranch
  return
}

// -----
func.func @f() {
  // expected-error@+1 {{expected as many linear modifiers as linear variables}}
  omp.declare_simd {linear_modifiers = [unit]}
  return
}

// -----
func.func @f() {
  // expected-error@+1 {{expected exactly 1 TaskloopWrapperOp directly nested in the region, but 0 were found}}
  omp.taskloop.context {
    omp.terminator
  }
  return
}

// -----
func.func @f(%n: i32) {
  // expected-error@+1 {{expected to be nested in a taskloop context op}}
  omp.taskloop.wrapper {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}

// -----
func.func @f(%a: !omp.cli) {
  // expected-error@+1 {{must apply to at least two loops}}
  omp.fuse <- (%a)
  return
}

// -----
func.func @f(%a: !omp.cli, %b: !omp.cli) {
  // expected-error@+1 {{requires both 'first' and 'count', or neither}}
  omp.fuse <- (%a, %b) {first = 1}
  return
}

// -----
func.func @f(%a: !omp.cli, %b: !omp.cli) {
  // expected-error@+1 {{must be at least first minus one plus count}}
  omp.fuse <- (%a, %b) looprange(first = 2, count = 2)
  return
}

// -----
func.func @f(%a: !omp.cli, %b: !omp.cli) {
  // expected-error@+1 {{the number of generatees must be}}
  omp.fuse (%a, %b) <- (%a, %b)
  return
}

// -----
func.func @f() {
  // expected-error@+1 {{expected symbol reference '@f' to point to a global variable}}
  %0 = omp.groupprivate @f : !llvm.ptr
  return
}
