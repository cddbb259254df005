// RUN: fir-opt-py --acc-compute-lowering --allow-unregistered-dialect %s | FileCheck %s

func.func private @use(i32, i32)

// Those at the start stay, and each other one goes in front. Twins and unused ones go.
// CHECK-LABEL: @gathered
// CHECK-NEXT: %[[NINE:.*]] = arith.constant 9 : i32
// CHECK-NEXT: %[[EIGHT:.*]] = arith.constant 8 : i32
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK-NEXT: %[[TWO:.*]] = arith.constant 2 : i32
// CHECK-NEXT: call @use(%[[TWO]], %[[ONE]])
// CHECK-NEXT: scf.execute_region
// CHECK-NEXT: call @use(%[[EIGHT]], %[[ONE]])
// CHECK: call @use(%[[NINE]], %[[NINE]])
func.func @gathered() {
  %one = arith.constant 1 : i32
  %unused = arith.constant 5 : i32
  %two = arith.constant 2 : i32
  call @use(%two, %one) : (i32, i32) -> ()
  acc.loop {
    %eight = arith.constant 8 : i32
    %twin = arith.constant 1 : i32
    func.call @use(%eight, %twin) : (i32, i32) -> ()
    acc.yield
  } seq unstructured
  %nine = arith.constant 9 : i32
  call @use(%nine, %nine) : (i32, i32) -> ()
  return
}

// CHECK-LABEL: @kept_inside
// CHECK-NEXT: "other.maybe_isolated"
// CHECK-NEXT: arith.constant 3
// CHECK: acc.compute_region {
// CHECK-NEXT: llvm.mlir.zero
// CHECK-NEXT: arith.constant dense
// CHECK-NEXT: "other.use"
func.func @kept_inside() {
  %null = llvm.mlir.zero : !llvm.ptr
  %pair = arith.constant dense<(1.0, 2.0)> : tensor<1xcomplex<f32>>
  "other.maybe_isolated"() ({
    %three = arith.constant 3 : i32
    "other.end"(%three) : (i32) -> ()
  }) : () -> ()
  acc.parallel {
    "other.use"(%null, %pair) : (!llvm.ptr, tensor<1xcomplex<f32>>) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: @without_openacc
// CHECK-COUNT-2: arith.constant 4 : i32
func.func @without_openacc() {
  %a = arith.constant 4 : i32
  %b = arith.constant 4 : i32
  return
}
