// RUN: fir-opt-py --split-input-file %s | FileCheck %s

// Each of these is close to something that is refused, and `fir-opt` accepts it.

// A block that cannot be reached may use a value before its definition.
// CHECK-LABEL: @unreachable_use
func.func @unreachable_use(%flag: i1, %ref: !fir.ref<f32>) {
  fir.if %flag {
    acc.serial {
      acc.yield
    ^dead:
      fir.store %late to %ref : !fir.ref<f32>
      acc.yield
    }
    %late = fir.undefined f32
  }
  return
}

// -----

// Blocks may stand in any order, also in an isolated op.
// CHECK-LABEL: @blocks_out_of_order
func.func @blocks_out_of_order() {
  omp.target {
    cf.br ^define
  ^use:
    %sum = arith.addi %one, %one : i32
    omp.terminator
  ^define:
    %one = arith.constant 1 : i32
    cf.br ^use
  }
  return
}

// -----

// The top of a module has no order.
// CHECK-LABEL: fir.convert
%wide = fir.convert %narrow : (i32) -> i64
%narrow = fir.undefined i32

// -----

// A recipe is an allocation scope.
// CHECK-LABEL: @cell
acc.private.recipe @cell : memref<f32> init {
^bb0(%original: memref<f32>):
  %own = memref.alloca() : memref<f32>
  acc.yield %own : memref<f32>
}

// -----

// A variable that OpenACC knows how to copy needs no recipe, so the name is not looked up.
// CHECK-LABEL: @mappable
func.func @mappable(%ref: !fir.ref<f32>) {
  %0 = acc.private varPtr(%ref : !fir.ref<f32>) recipe(@absent) -> !fir.ref<f32>
  return
}

// -----

// Callees and globals may be defined elsewhere.
// CHECK-LABEL: @undeclared
func.func @undeclared() {
  fir.call @elsewhere() : () -> ()
  %0 = fir.address_of(@variable) : !fir.ref<i32>
  return
}

// -----

// The bindings raise an exception when asked for an attribute like this one.
// CHECK-LABEL: @roots
fir.global @roots(dense<(0.0, 1.0)> : tensor<2xcomplex<f32>>) : !fir.array<2xcomplex<f32>>

// -----

// CHECK-LABEL: @conversions
func.func @conversions(%t: !fir.box<!fir.type<t{a:i32}>>, %any: !fir.class<none>,
                       %v: vector<4xi32>, %r: !fir.type<t{a:i32}>, %m: memref<f32>) {
  %0 = fir.convert %t : (!fir.box<!fir.type<t{a:i32}>>) -> !fir.class<none>
  %1 = fir.convert %any : (!fir.class<none>) -> !fir.box<f32>
  %2 = fir.convert %v : (vector<4xi32>) -> !fir.vector<4:ui32>
  %3 = fir.convert %r : (!fir.type<t{a:i32}>) -> !fir.type<u{a:i32}>
  %4 = fir.convert %m : (memref<f32>) -> !fir.ref<f32>
  return
}
