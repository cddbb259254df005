// RUN: fir-opt-py %s --load-pass-plugin=%S/square_powers.py --square-powers | filecheck %s

// The driver folds the exponent first, and erases the constants that are left unused.
// CHECK-LABEL: func.func @fourth(
// CHECK-NEXT:  %[[SQUARE:.*]] = arith.mulf %arg0, %arg0
// CHECK-NEXT:  %[[FOURTH:.*]] = arith.mulf %[[SQUARE]], %[[SQUARE]]
// CHECK-NEXT:  return %[[FOURTH]]
func.func @fourth(%x: f32) -> f32 {
  %two = arith.constant 2 : i32
  %four = arith.addi %two, %two : i32
  %power = math.fpowi %x, %four : f32, i32
  return %power : f32
}
