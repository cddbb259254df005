// A clause whose attributes do not fit its operands has no custom form, so its op keeps the
// generic one. fir-opt crashes on these, or prints something that means another thing.

// RUN: fir-opt-py %s | FileCheck %s
// RUN: fir-opt-py --syntax=main %s | FileCheck %s --check-prefixes=CHECK,MAIN
// RUN: fir-opt-py --mlir-print-op-generic %s -o %t
// RUN: fir-opt-py --syntax=main %s | fir-opt-py --syntax=22 --mlir-print-op-generic | diff - %t

func.func @f(%x: !fir.ref<i8>, %q: i32) {
  // CHECK: "acc.create"(%arg0, %arg1)
  %0 = "acc.create"(%x, %q) <{operandSegmentSizes = array<i32: 1, 0, 0, 1>, varType = i8}> : (!fir.ref<i8>, i32) -> !fir.ref<i8>
  // CHECK: "acc.create"(%arg0) <{asyncOnly = []
  %1 = acc.create varPtr(%x : !fir.ref<i8>) -> !fir.ref<i8> {asyncOnly = []}
  // CHECK: "acc.serial"() <{hasWaitDevnum = [true]
  acc.serial {
  } attributes {hasWaitDevnum = [true]}
  // CHECK: "acc.parallel"() <{numWorkersDeviceType = []
  acc.parallel {
  } attributes {numWorkersDeviceType = []}
  // CHECK: "acc.kernel_environment"(%arg1) <{{.*}}waitOperandsSegments = array<i32: 2>
  "acc.kernel_environment"(%q) <{hasWaitDevnum = [false], operandSegmentSizes = array<i32: 0, 0, 1>, waitOperandsDeviceType = [#acc.device_type<none>], waitOperandsSegments = array<i32: 2>}> ({
  ^bb0:
  }) : (i32) -> ()
  // The custom form would hide a block argument that has no bounds.
  // CHECK: "acc.loop"()
  // CHECK-NEXT: ^bb0(%arg2: i32):
  acc.loop {
  ^bb0(%i: i32):
    scf.for %j = %q to %q step %q : i32 {
    }
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  // A bare `seq` would stand for every device type.
  // MAIN: "acc.loop"() <{{.*}}seq = []
  acc.loop {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], seq = [], unstructured}
  return
}

// CHECK: "acc.routine"() <{{.*}}worker = []
acc.routine @levels func(@f) attributes {worker = []}
// CHECK: "acc.routine"() <{bindStrName = ["g"]
acc.routine @unpaired func(@f) attributes {bindStrName = ["g"]}
// CHECK: "acc.routine"() <{bindIdName = []
acc.routine @empty func(@f) attributes {bindIdName = []}
