// RUN: fir-opt-py --acc-device-ptr-to-cuf-kernel %s | FileCheck %s

!array = !fir.ref<!fir.array<8xf32>>
!text = !fir.ref<!fir.char<1,?>>

// The very address that the kernel gets is translated, once.
// CHECK-LABEL: func.func @section(
// CHECK:         acc.data
// CHECK:           %[[THIRD:.*]] = hlfir.designate
// CHECK:           %[[DEVICE:.*]] = acc.use_device varPtr(%[[THIRD]] :
// CHECK-NEXT:      acc.host_data dataOperands(%[[DEVICE]] : !fir.ref<f32>) {
// CHECK-NEXT:        cuf.kernel_launch {{.*}}>>>(%[[DEVICE]], %[[DEVICE]], %arg1)
// CHECK:           ifPresent
// CHECK-NOT:     acc.use_device
// CHECK:         return
func.func @section(%a: !array, %other: !array, %n: i32, %i: index) {
  %shape = fir.shape %i : (index) -> !fir.shape<1>
  %0:2 = hlfir.declare %a(%shape) {uniq_name = "a"} : (!array, !fir.shape<1>) -> (!array, !array)
  %1 = acc.copyin varPtr(%0#1 : !array) -> !array
  acc.data dataOperands(%1 : !array) {
    %third = hlfir.designate %0#0 (%i) : (!array, index) -> !fir.ref<f32>
    cuf.kernel_launch @k<<<%n, %n, %n, %n, %n, %n>>>(%third, %third, %other) : (!fir.ref<f32>, !fir.ref<f32>, !array)
    acc.terminator
  }
  cuf.kernel_launch @k<<<%n, %n, %n, %n, %n, %n>>>(%0#0) : (!array)
  return
}

// CHECK-LABEL: func.func @declared_string(
// CHECK:         %[[PARTS:.*]]:2 = fir.unboxchar
// CHECK-NEXT:    %[[FIRST:.*]] = acc.use_device varPtr(%[[PARTS]]#0 :
// CHECK-NEXT:    %[[SECOND:.*]] = acc.use_device
// CHECK-NEXT:    acc.host_data
// CHECK-NEXT:      fir.emboxchar %[[FIRST]], %[[PARTS]]#1
// CHECK-NEXT:      fir.emboxchar %[[SECOND]], %arg2
func.func @declared_string(%s: !text, %n: i32, %length: index) {
  %0:2 = hlfir.declare %s typeparams %length {acc.declare = #acc.declare<dataClause = acc_create>, uniq_name = "s"} : (!text, index) -> (!fir.boxchar<1>, !text)
  %1 = acc.create varPtr(%0#1 : !text) -> !text
  %token = acc.declare_enter dataOperands(%1 : !text)
  %2 = fir.emboxchar %0#1, %length : (!text, index) -> !fir.boxchar<1>
  cuf.kernel_launch @k<<<%n, %n, %n, %n, %n, %n>>>(%0#0, %2) : (!fir.boxchar<1>, !fir.boxchar<1>)
  acc.declare_exit token(%token) dataOperands(%1 : !text)
  return
}
