// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%i: index) {
  // expected-error @below {{expected extent or upperbound.}}
  %0 = acc.bounds lowerbound(%i : index)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{data clause associated with present operation must match its intent}}
  %0 = acc.present varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32> {dataClause = #acc<data_clause acc_copy>}
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{data clause associated with copyin operation must match its intent or specify original clause this operation was decomposed from}}
  %0 = acc.copyin varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32> {dataClause = #acc<data_clause acc_create>}
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{no data clause modifiers are allowed}}
  %0 = acc.attach varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32> {modifiers = #acc<data_clause_modifier zero>}
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{invalid data clause modifiers: readonly}}
  %0 = acc.create varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32> {modifiers = #acc<data_clause_modifier zero,readonly>}
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{varType must capture the element type of var}}
  %0 = acc.copyin varPtr(%ref : !fir.ref<f32>) varType(!fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{input and output types must match}}
  %0 = acc.copyin varPtr(%ref : !fir.ref<f32>) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%iref: !fir.ref<i32>, %ref: !fir.ref<f32>) {
  // expected-error @below {{input and output types must match}}
  acc.copyout accPtr(%iref : !fir.ref<i32>) to varPtr(%ref : !fir.ref<f32>)
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{operand #0 must be any pointer or mappable, but got 'f32'}}
  %0 = acc.copyin var(%x : f32) -> f32
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{recipe expected for reduction}}
  %0 = acc.reduction varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%cell: memref<f32>) {
  // expected-error @below {{expected symbol reference @f to point to a private declaration}}
  %0 = acc.private varPtr(%cell : memref<f32>) recipe(@f) -> memref<f32>
  return
}

// -----

// expected-error @below {{expects non-empty init region}}
acc.private.recipe @p : !fir.ref<f32> init {
}

// -----

// expected-error @below {{expects init region first argument of the privatization type}}
acc.private.recipe @p : !fir.ref<f32> init {
^bb0(%old: !fir.ref<i32>):
  acc.yield
}

// -----

// expected-error @below {{expects destroy region first argument of the privatization type}}
acc.private.recipe @p : !fir.ref<f32> init {
^bb0(%old: !fir.ref<f32>):
  acc.yield %old : !fir.ref<f32>
} destroy {
  acc.terminator
}

// -----

// expected-error @below {{expects non-empty copy region}}
acc.firstprivate.recipe @p : !fir.ref<f32> init {
^bb0(%old: !fir.ref<f32>):
  acc.yield %old : !fir.ref<f32>
} copy {
}

// -----

// expected-error @below {{expects copy region with two arguments of the privatization type}}
acc.firstprivate.recipe @p : !fir.ref<f32> init {
^bb0(%old: !fir.ref<f32>):
  acc.yield %old : !fir.ref<f32>
} copy {
^bb0(%old: !fir.ref<f32>):
  acc.terminator
}

// -----

// expected-error @below {{expects non-empty combiner region}}
acc.reduction.recipe @r : f32 reduction_operator <add> init {
^bb0(%a: f32):
  acc.yield %a : f32
} combiner {
}

// -----

// expected-error @below {{expects combiner region with the first two arguments of the reduction type}}
acc.reduction.recipe @r : f32 reduction_operator <add> init {
^bb0(%a: f32):
  acc.yield %a : f32
} combiner {
^bb0(%a: f32, %b: i32):
  acc.yield %a : f32
}

// -----

// expected-error @below {{expects combiner region to yield a value of the reduction type}}
acc.reduction.recipe @r : f32 reduction_operator <add> init {
^bb0(%a: f32):
  acc.yield %a : f32
} combiner {
^bb0(%a: f32, %b: f32):
  acc.yield
}
