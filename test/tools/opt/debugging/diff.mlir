// RUN: fir-opt-py %s --diff | diff - /dev/null
// RUN: fir-opt-py %s %plugin --hoist-allocas --diff > %t
// RUN: grep '^[-+]' %t | FileCheck %s

// Only the moved op shows, and the values between keep their numbers.
// CHECK:      --- {{.*}}diff.mlir
// CHECK-NEXT: +++ {{.*}}diff.mlir
// CHECK-NEXT: + %2 = fir.alloca i32
// CHECK-NEXT: - %2 = fir.alloca i32
func.func @moved(%p: !fir.ref<i32>) {
  %0 = fir.load %p : !fir.ref<i32>
  %1 = fir.load %p : !fir.ref<i32>
  %2 = fir.alloca i32
  fir.store %0 to %2 : !fir.ref<i32>
  fir.store %1 to %p : !fir.ref<i32>
  return
}

// So it is when more ops move than they pass.
// CHECK-NEXT: + %1 = fir.alloca i8
// CHECK-NEXT: + %2 = fir.alloca i16
// CHECK-NEXT: - %1 = fir.alloca i8
// CHECK-NEXT: - %2 = fir.alloca i16
func.func @outnumbered() {
  %0 = fir.undefined i32
  %1 = fir.alloca i8
  %2 = fir.alloca i16
  return
}

// The hoisted op takes its name along, so its namesake in the other region needs a new one.
// CHECK-NEXT: + %0 = fir.alloca f32
// CHECK-NEXT: - %0 = fir.alloca f32
// CHECK-NEXT: - %0 = fir.undefined i32
// CHECK-NEXT: + %new0 = fir.undefined i32
// CHECK-NOT:  %
func.func @clash(%c: i1) {
  fir.if %c {
    %0 = fir.alloca f32
  } else {
    %0 = fir.undefined i32
  }
  return
}
