// RUN: fir-opt-py --convert-openacc-to-scf %s | FileCheck %s

// CHECK-LABEL: func.func @conditions(
// CHECK:         scf.if %arg1 {
// CHECK-NEXT:      acc.enter_data dataOperands
// CHECK-NEXT:    }
// CHECK-NEXT:    acc.update_device
// CHECK-NEXT:    acc.update dataOperands
// CHECK-NEXT:    acc.getdeviceptr
// CHECK-NEXT:    acc.exit_data dataOperands
// CHECK-NEXT:    acc.wait if(%arg1)
func.func @conditions(%a: !fir.ref<f32>, %wanted: i1) {
  %true = arith.constant true
  %false = arith.constant false
  %0 = acc.create varPtr(%a : !fir.ref<f32>) -> !fir.ref<f32>
  acc.enter_data if(%wanted) dataOperands(%0 : !fir.ref<f32>)
  %1 = acc.update_device varPtr(%a : !fir.ref<f32>) -> !fir.ref<f32>
  acc.update if(%true) dataOperands(%1 : !fir.ref<f32>)
  %2 = acc.getdeviceptr varPtr(%a : !fir.ref<f32>) -> !fir.ref<f32>
  acc.exit_data if(%false) dataOperands(%2 : !fir.ref<f32>)
  acc.exit_data dataOperands(%2 : !fir.ref<f32>)
  acc.wait if(%wanted)
  return
}
