// RUN: fir-opt-py --offload-livein-value-canonicalization %s | FileCheck %s
// RUN: fir-opt-py --offload-livein-value-canonicalization --remarks-filter=. %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// REMARK: remark: 'fir.shape' is moved into the offloaded region
// REMARK: remark: 'arith.constant' is copied into the offloaded region

!row = !fir.ref<!fir.array<4xi32>>
fir.global @table constant : !fir.array<4xi32>
fir.global @declared {acc.declare = #acc.declare<dataClause = acc_create>} : i32
fir.global @mapped : i32

// CHECK-LABEL: func.func @shapes
// CHECK:       acc.serial {
// CHECK-NEXT:  %[[FOUR:.*]] = arith.constant 4
// CHECK-NEXT:  %[[SHAPE:.*]] = fir.shape %[[FOUR]], %arg0
// CHECK-NEXT:  fir.call @use(%[[SHAPE]], %[[FOUR]], %arg0)
func.func @shapes(%n: index) {
  %four = arith.constant 4 : index
  %shape = fir.shape %four, %n : (index, index) -> !fir.shape<2>
  acc.serial {
    fir.call @use(%shape, %four, %n) : (!fir.shape<2>, index, index) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @globals
// CHECK:       %[[MAPPED:.*]] = fir.address_of(@mapped)
// CHECK:       acc.kernels {
// CHECK-DAG:   fir.address_of(@declared)
// CHECK-DAG:   %[[TABLE:.*]] = fir.address_of(@table)
// CHECK-DAG:   %[[ELEMENT:.*]] = fir.coordinate_of %[[TABLE]], %arg0
// CHECK:       fir.call @use(%[[ELEMENT]], %{{.*}}, %[[MAPPED]])
func.func @globals(%i: index) {
  %table = fir.address_of(@table) : !row
  %element = fir.coordinate_of %table, %i : (!row, index) -> !fir.ref<i32>
  %declared = fir.address_of(@declared) : !fir.ref<i32>
  %mapped = fir.address_of(@mapped) : !fir.ref<i32>
  acc.kernels {
    fir.call @use(%element, %declared, %mapped) : (!fir.ref<i32>, !fir.ref<i32>, !fir.ref<i32>) -> ()
    acc.terminator
  }
  return
}

// An op stays if any of its results is used outside. LLVM 22 moves it.
// CHECK-LABEL: func.func @two_results
// CHECK:       %[[OUTSIDE:.*]]:2 = hlfir.declare
// CHECK:       acc.serial {
// CHECK:       %[[INSIDE:.*]]:2 = hlfir.declare
// CHECK-NEXT:  fir.load %[[INSIDE]]#0
// CHECK:       fir.load %[[OUTSIDE]]#1
func.func @two_results() {
  %0 = fir.address_of(@declared) : !fir.ref<i32>
  %1:2 = hlfir.declare %0 {uniq_name = "d"} : (!fir.ref<i32>) -> (!fir.ref<i32>, !fir.ref<i32>)
  acc.serial {
    fir.load %1#0 : !fir.ref<i32>
    acc.yield
  }
  fir.load %1#1 : !fir.ref<i32>
  return
}

// CHECK-LABEL: func.func @copies_in_order
// CHECK:       cuf.kernel
// CHECK-NEXT:  %[[NARROW:.*]] = arith.constant 1 : i32
// CHECK-NEXT:  %[[ONE:.*]] = arith.constant 1 : i32
// CHECK-NEXT:  %[[WIDE:.*]] = fir.convert %[[NARROW]]
// CHECK-NEXT:  fir.call @use(%[[WIDE]], %[[ONE]])
func.func @copies_in_order(%n: index) {
  %one = arith.constant 1 : i32
  %wide = fir.convert %one : (i32) -> i64
  cuf.kernel<<<*, *>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
    fir.call @use(%wide, %one) : (i64, i32) -> ()
    "fir.end"() : () -> ()
  }
  fir.call @use(%wide, %one) : (i64, i32) -> ()
  return
}

// CHECK-LABEL: func.func @empty_body
// CHECK-NEXT:  acc.serial {
// CHECK-NEXT:  }
func.func @empty_body() {
  acc.serial {}
  return
}

// Ops that need each other, as only unreachable code allows, stay where they are.
// CHECK-LABEL: func.func @cycle
// CHECK:       acc.serial {
// CHECK-NEXT:  fir.call @use
func.func @cycle() {
  return
^unreachable:
  %0 = fir.address_of(@table) : !row
  %table = fir.declare %0(%shape) {uniq_name = "table"} : (!row, !fir.shape<1>) -> !row
  %extent = fir.convert %table : (!row) -> index
  %shape = fir.shape %extent : (index) -> !fir.shape<1>
  acc.serial {
    fir.call @use(%table, %extent, %shape) : (!row, index, !fir.shape<1>) -> ()
    acc.yield
  }
  return
}
