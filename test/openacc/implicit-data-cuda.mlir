// RUN: fir-opt-py --acc-implicit-data %s | FileCheck %s

!array = !fir.ref<!fir.array<4xf32>>
!descriptor = !fir.ref<!fir.box<!fir.heap<f32>>>
fir.global @table {data_attr = #cuf.cuda<constant>} : !fir.array<4xf32>
fir.global @held {data_attr = #cuf.cuda<device>} : !fir.box<!fir.heap<f32>>

// Managed data may be on the host, and so is the descriptor of a module's allocatable.
// CHECK: %[[LOCAL:.*]] = cuf.alloc
// CHECK: %[[TABLE:.*]] = fir.address_of(@table)
// CHECK: %[[HELD:.*]] = fir.address_of(@held)
// CHECK: acc.deviceptr varPtr(%arg0
// CHECK: acc.copyin varPtr(%arg1
// CHECK: acc.deviceptr varPtr(%[[LOCAL]]
// CHECK: acc.deviceptr varPtr(%[[TABLE]]
// CHECK: acc.copyin varPtr(%[[HELD]]
func.func @f(%d: !array {cuf.data_attr = #cuf.cuda<device>}, %m: !array {cuf.data_attr = #cuf.cuda<managed>}) {
  %local = cuf.alloc !fir.box<!fir.heap<f32>> {data_attr = #cuf.cuda<device>} -> !descriptor
  %table = fir.address_of(@table) : !array
  %held = fir.address_of(@held) : !descriptor
  acc.serial {
    fir.call @use(%d, %m, %local, %table, %held) : (!array, !array, !descriptor, !array, !descriptor) -> ()
    acc.yield
  }
  return
}
