// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

// expected-error @below {{Region argument type mismatch: got 'i32' expected 'f32'.}}
fir.local {type = local} @p : f32 init {
^bb0(%old: f32, %new: i32):
  fir.yield(%old : f32)
}

// -----

// expected-error @below {{`private` clauses do not require a `copy` region.}}
omp.private {type = private} @p : f32 copy {
^bb0(%old: !fir.ref<f32>, %new: !fir.ref<f32>):
  omp.yield(%new : !fir.ref<f32>)
}

// -----

// expected-error @below {{`local_init` specifiers require at least a `copy` region.}}
fir.local {type = local_init} @p : f32

// -----

// expected-error @below {{`init`: expected 2 region arguments, got: 1}}
omp.private {type = private} @p : f32 init {
^bb0(%new: !fir.ref<f32>):
  omp.yield(%new : !fir.ref<f32>)
}

// -----

omp.private {type = private} @p : f32 dealloc {
^bb0(%new: !fir.ref<f32>):
  // expected-error @below {{expected exit block terminator to be an `omp.yield` op.}}
  omp.terminator
}

// -----

omp.private {type = private} @p : f32 init {
^bb0(%old: !fir.ref<f32>, %new: !fir.ref<f32>):
  // expected-error @below {{Invalid yielded value. Expected type: '!fir.ref<f32>', got: None}}
  omp.yield
}

// -----

omp.private {type = private} @p : f32 dealloc {
^bb0(%new: !fir.ref<f32>):
  // expected-error @below {{Did not expect any values to be yielded.}}
  omp.yield(%new : !fir.ref<f32>)
}

// -----

// expected-error @below {{expects alloc region to yield a value of the reduction type}}
omp.declare_reduction @r : f32 alloc {
  omp.yield
} init {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}

// -----

// expected-error @below {{expects non-empty initializer region}}
omp.declare_reduction @r : f32 init {
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}

// -----

// expected-error @below {{expects one or two arguments to the initializer region}}
omp.declare_reduction @r : f32 init {
  omp.yield
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}

// -----

// expected-error @below {{expects one argument to the initializer region when no allocation region is used}}
omp.declare_reduction @r : f32 init {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}

// -----

// expected-error @below {{expects two arguments to the initializer region when an allocation region is used}}
omp.declare_reduction @r : f32 alloc {
  %0 = fir.undefined f32
  omp.yield(%0 : f32)
} init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}

// -----

// expected-error @below {{expects initializer region argument to match the reduction type}}
omp.declare_reduction @r : f32 init {
^bb0(%a: i32):
  omp.yield
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}

// -----

// expected-error @below {{expects initializer region to yield a value of the reduction type}}
omp.declare_reduction @r : f32 init {
^bb0(%a: f32):
  omp.yield
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}

// -----

// expected-error @below {{expects non-empty reduction region}}
omp.declare_reduction @r : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
}

// -----

// expected-error @below {{expects reduction region with two arguments of the reduction type}}
omp.declare_reduction @r : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32):
  omp.yield(%a : f32)
}

// -----

// expected-error @below {{expects reduction region to yield a value of the reduction type}}
fir.declare_reduction @r : f32 init {
^bb0(%a: f32):
  fir.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  fir.yield
}

// -----

// expected-error @below {{expects atomic reduction region with two arguments of the same type}}
omp.declare_reduction @r : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
} atomic {
^bb0(%a: !fir.ref<f32>):
  omp.yield
}

// -----

// expected-error @below {{expects atomic reduction region arguments to be accumulators containing the reduction type}}
omp.declare_reduction @r : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
} atomic {
^bb0(%a: !fir.ref<i32>, %b: !fir.ref<i32>):
  omp.yield
}

// -----

// expected-error @below {{expects cleanup region with one argument of the reduction type}}
omp.declare_reduction @r : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
} cleanup {
  omp.yield
}
