// RUN: fir-opt-py --split-input-file --verify-diagnostics --syntax=22 %s

func.func @f() {
  omp.target kernel_type(generic) { omp.terminator }
  // expected-error@+1 {{'omp.target' op has 'kernel_type(spmd)', which cannot be written in LLVM 22's syntax}}
  omp.target kernel_type(spmd) { omp.terminator }
  return
}

// -----
func.func @f(%n: i32) {
  // expected-error@+1 {{'omp.target' op has several 'thread_limit' values}}
  omp.target thread_limit(%n, %n : i32, i32) { omp.terminator }
  return
}

// -----
func.func @f(%n: i32) {
  // expected-error@+1 {{'omp.teams' op has several 'thread_limit' values}}
  omp.teams thread_limit(%n, %n : i32, i32) { omp.terminator }
  return
}

// -----
func.func @f(%n: i32) {
  // expected-error@+1 {{'omp.target' op has 'dyn_groupprivate_size'}}
  omp.target dyn_groupprivate(%n : i32) { omp.terminator }
  return
}

// -----
omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
func.func @f(%p: !llvm.ptr) {
  // expected-error@+1 {{'omp.target' op has an 'in_reduction' without block arguments}}
  omp.target in_reduction(@sum %p : !llvm.ptr) { omp.terminator }
  return
}

// -----
func.func @f(%p: !llvm.ptr, %n: index) {
  // expected-error@+1 {{'omp.iterator' op cannot be written in LLVM 22's syntax}}
  %0 = omp.iterator(%i: index) = (%n to %n step %n) {
    omp.yield(%p : !llvm.ptr)
  } -> !omp.iterated<!llvm.ptr>
  return
}
