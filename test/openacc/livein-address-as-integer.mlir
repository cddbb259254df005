// RUN: fir-opt-py --offload-livein-value-canonicalization %s | FileCheck %s

// CHECK:      %[[WIDE:.*]] = fir.convert %arg1
// CHECK-NEXT: acc.serial {
// CHECK-NEXT:   %[[ADDRESS:.*]] = fir.convert %arg0
// CHECK-NEXT:   %[[INDEX:.*]] = fir.convert %[[ADDRESS]]
// CHECK-NEXT:   fir.call @use(%[[INDEX]], %[[WIDE]])
func.func @kernel(%buffer: !fir.ref<!fir.array<8xi32>>, %number: i32) {
  %address = fir.convert %buffer : (!fir.ref<!fir.array<8xi32>>) -> i64
  %index = fir.convert %address : (i64) -> index
  %wide = fir.convert %number : (i32) -> i64
  acc.serial {
    fir.call @use(%index, %wide) : (index, i64) -> ()
    acc.yield
  }
  return
}
