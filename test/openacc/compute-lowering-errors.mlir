// RUN: fir-opt-py --acc-compute-lowering --split-input-file --verify-diagnostics %s

acc.private.recipe @private : memref<i32> init {
^bb0(%a: memref<i32>):
  acc.yield %a : memref<i32>
}
acc.firstprivate.recipe @first : memref<i32> init {
^bb0(%a: memref<i32>):
  acc.yield %a : memref<i32>
} copy {
^bb0(%a: memref<i32>, %b: memref<i32>):
  acc.terminator
}
acc.reduction.recipe @sum : memref<i32> reduction_operator <add> init {
^bb0(%a: memref<i32>):
  acc.yield %a : memref<i32>
} combiner {
^bb0(%a: memref<i32>, %b: memref<i32>):
  acc.yield %a : memref<i32>
}

func.func @too_early(%a: memref<i32>, %c: i1, %n: index) {
  %p = acc.private varPtr(%a : memref<i32>) recipe(@private) name("p") -> memref<i32>
  %f = acc.firstprivate varPtr(%a : memref<i32>) recipe(@first) name("f") -> memref<i32>
  // expected-error@+3 {{'acc.parallel' still has a 'private' clause for 'p'; run 'acc-recipe-materialization' first}}
  // expected-error@+2 {{still has a 'firstprivate' clause for 'f'; run 'acc-recipe-materialization' first}}
  // expected-error@+1 {{still has an 'if' clause; run 'acc-if-clause-lowering' first}}
  acc.parallel private(%p : memref<i32>) firstprivate(%f : memref<i32>) if(%c) {
    %r = acc.reduction varPtr(%a : memref<i32>) recipe(@sum) name("r") -> memref<i32>
    // expected-error@+1 {{'acc.loop' still has a 'reduction' clause for 'r'; run 'acc-recipe-materialization' first}}
    acc.loop reduction(%r : memref<i32>)
        control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
    acc.yield
  }
  // expected-error@+1 {{'acc.serial' still has a 'self' clause; write it as 'if', and run 'acc-if-clause-lowering' first}}
  acc.serial self(%c) {
    acc.yield
  }
  // expected-error@+1 {{'acc.kernels' still has a 'self' clause}}
  acc.kernels {
    acc.terminator
  } attributes {selfAttr}
  return
}

// -----

func.func @two_devices(%a: i32, %b: i32) {
  // expected-error@+1 {{waits for queues of more than one device}}
  acc.parallel wait({devnum: %a : i32, %b : i32}, {%b : i32}) {
    acc.yield
  }
  return
}

// -----

func.func @construct_yields(%a: i32) {
  // expected-error@+1 {{has no results, but its body yields values}}
  acc.parallel {
    acc.yield %a : i32
  }
  return
}

// -----

func.func @variable_dim(%n: index) {
  // expected-error@+1 {{needs the constant 1, 2 or 3 in 'gang(dim:)'}}
  acc.loop gang({dim=%n : index})
      control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } auto_
  return
}

// -----

func.func @fourth_dim() {
  %n = arith.constant 4 : index
  // expected-error@+1 {{needs the constant 1, 2 or 3 in 'gang(dim:)'}}
  acc.loop gang({dim=%n : index})
      control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } auto_
  return
}

// -----

func.func @zero_step() {
  %n = arith.constant 0 : index
  // expected-error@+1 {{has a step of zero}}
  acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } independent
  return
}

// -----

func.func @no_bounds() {
  // expected-error@+1 {{needs bounds and a step for each induction variable}}
  acc.loop {
  ^bb0(%i: index):
    acc.yield
  } seq
  return
}

// -----

func.func @real_variable(%n: index) {
  // expected-error@+1 {{needs induction variables of integer or index type}}
  acc.loop control(%x : f32) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } seq
  return
}

// -----

func.func @results(%n: index) {
  // expected-error@+1 {{cannot be lowered with both induction variables and results}}
  %last = acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield %i : index
  }(index) seq
  return
}

// -----

func.func @wrong_yield(%n: index) {
  acc.loop {
    // expected-error@+1 {{must yield the results of its loop}}
    acc.yield %n : index
  } seq unstructured
  return
}
