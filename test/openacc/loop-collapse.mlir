// RUN: fir-opt-py %s --acc-loop-collapse | FileCheck %s

// CHECK-LABEL: func @constant_ranges
// CHECK: scf.parallel (%[[TRIP:.*]]) = (%c0{{.*}}) to (%c56) step
// CHECK: %[[J:.*]] = arith.remsi %[[TRIP]], %c7
// CHECK: %[[I:.*]] = arith.divsi %[[TRIP]], %c7
// CHECK: %[[MOVED:.*]] = affine.apply #{{.*}}(%[[J]])[%c1, %c1]
// CHECK: memref.store %c1_i32, %{{.*}}[%[[I]], %[[MOVED]]]
// CHECK: {acc.collapse_count = 2 : i64, acc.par_dims = #acc<par_dims[thread_x]>}
func.func @constant_ranges(%a_host: memref<8x8xi32>) {
  acc.compute_region ins(%a = %a_host)
      : (memref<8x8xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    scf.parallel (%i, %j) = (%c0, %c1) to (%c8, %c8) step (%c1, %c1) {
      memref.store %one, %a[%i, %j] : memref<8x8xi32>
    } {acc.par_dims = #acc<par_dims[thread_x]>}
  } <{origin = "acc.parallel"}>
  return
}

// Two empty ranges must not have a positive product.
// CHECK-LABEL: func @unknown_ranges
// CHECK: %[[INNER:.*]] = affine.apply
// CHECK: %[[OUTER:.*]] = arith.maxsi
// CHECK: arith.muli %[[OUTER]], %[[INNER]]
func.func @unknown_ranges(%m_host: index) {
  acc.compute_region ins(%m = %m_host)
      : (index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%i, %j) = (%c0, %c1) to (%m, %m) step (%c1, %c8) {
    }
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func @left_alone
// CHECK-NOT: collapse_count
func.func @left_alone(%n: index) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
  }
  acc.compute_region {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    }
  } <{origin = "acc.parallel"}>
  return
}
