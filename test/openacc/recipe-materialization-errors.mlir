// RUN: fir-opt-py --acc-recipe-materialization --split-input-file --verify-diagnostics %s

acc.private.recipe @r : memref<i32> init {
^bb0(%a: memref<i32>):
  acc.yield
}
func.func @f(%a: memref<i32>) {
  // expected-error@+1 {{cannot use recipe 'r': its init region must yield the private copy}}
  %p = acc.private varPtr(%a : memref<i32>) recipe(@r) -> memref<i32>
  acc.parallel private(%p : memref<i32>) {
    acc.yield
  }
  return
}

// -----

acc.private.recipe @r : memref<i32> init {
^bb0(%a: memref<i32>):
  cf.br ^spin
^spin:
  cf.br ^spin
}
func.func @f(%a: memref<i32>) {
  // expected-error@+1 {{its init region must end, and always yield the same types}}
  %p = acc.private varPtr(%a : memref<i32>) recipe(@r) -> memref<i32>
  acc.parallel private(%p : memref<i32>) {
    acc.yield
  }
  return
}

// -----

acc.reduction.recipe @r : memref<i32> reduction_operator <add> init {
^bb0(%a: memref<i32>):
  acc.yield %a, %a : memref<i32>, memref<i32>
} combiner {
^bb0(%a: memref<i32>, %b: memref<i32>):
  acc.yield %a : memref<i32>
}
func.func @f(%a: memref<i32>) {
  // expected-error@+1 {{the init region of a reduction must yield only one value}}
  %p = acc.reduction varPtr(%a : memref<i32>) recipe(@r) -> memref<i32>
  acc.parallel reduction(%p : memref<i32>) {
    acc.yield
  }
  return
}

// -----

acc.private.recipe @r : memref<i32> init {
^bb0(%a: memref<i32>):
  acc.yield %a : memref<i32>
} destroy {
^bb0(%a: memref<i32>):
  acc.terminator
}
func.func @f(%a: memref<i32>) {
  // expected-error@+1 {{its destroy region must begin with arguments of types (memref<i32>, memref<i32>)}}
  %p = acc.private varPtr(%a : memref<i32>) recipe(@r) -> memref<i32>
  acc.parallel private(%p : memref<i32>) {
    acc.yield
  }
  return
}

// -----

// expected-error@+1 {{not yet implemented: privatization of array section with extents}}
acc.private.recipe @r : memref<i32> init {
^bb0(%a: memref<i32>, %extent: index):
  acc.yield %a : memref<i32>
}
func.func @f(%a: memref<i32>, %b: !acc.data_bounds_ty) {
  %p = acc.private varPtr(%a : memref<i32>) bounds(%b) recipe(@r) -> memref<i32>
  acc.parallel private(%p : memref<i32>) {
    acc.yield
  }
  return
}

// -----

acc.private.recipe @r : memref<i32> init {
^bb0(%a: memref<i32>, %l: index, %u: index, %s: index):
  acc.yield %a : memref<i32>
}
func.func @f(%a: memref<i32>) {
  // expected-error@+1 {{its init region takes 1 bounds, not 0}}
  %p = acc.private varPtr(%a : memref<i32>) recipe(@r) -> memref<i32>
  acc.parallel private(%p : memref<i32>) {
    acc.yield
  }
  return
}

// -----

acc.private.recipe @r : memref<i32> init {
^bb0(%a: memref<i32>, %l: index, %u: index, %s: f32):
  acc.yield %a : memref<i32>
}
func.func @f(%a: memref<i32>, %b: !acc.data_bounds_ty) {
  // expected-error@+1 {{its init region must take bounds as integers}}
  %p = acc.private varPtr(%a : memref<i32>) bounds(%b) recipe(@r) -> memref<i32>
  acc.parallel private(%p : memref<i32>) {
    acc.yield
  }
  return
}

// -----

acc.private.recipe @r : memref<i32> init {
^bb0(%a: memref<i32>):
  acc.yield %a : memref<i32>
}
func.func @f(%a: memref<f32>) {
  // expected-error@+1 {{there is no conversion from 'memref<f32>' to 'memref<i32>'}}
  %p = acc.private varPtr(%a : memref<f32>) recipe(@r) -> memref<f32>
  acc.parallel private(%p : memref<f32>) {
    acc.yield
  }
  return
}

// -----

func.func @f(%a: !fir.ref<i32>) {
  // expected-error@+1 {{needs an 'acc.private.recipe' for 't'}}
  %p = acc.private varPtr(%a : !fir.ref<i32>) name("t") -> !fir.ref<i32>
  acc.parallel private(%p : !fir.ref<i32>) {
    acc.yield
  }
  return
}

// -----

func.func @f(%a: memref<i32>) {
  // expected-error@+1 {{'acc.kernels' op expected private as defining op}}
  acc.kernels private(%a : memref<i32>) {
    acc.terminator
  }
  return
}

// -----

acc.private.recipe @r : memref<i32> init {
^bb0(%a: memref<i32>):
  // expected-error@+1 {{cannot be materialized inside a recipe}}
  %p = acc.private varPtr(%a : memref<i32>) recipe(@r) -> memref<i32>
  acc.loop private(%p : memref<i32>) {
    acc.yield
  } seq unstructured
  acc.yield %a : memref<i32>
}
