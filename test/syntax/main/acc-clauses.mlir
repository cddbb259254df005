// RUN: %python %root/test/syntax/roundtrip.py %s
// What LLVM main adds to the ops of LLVM 22, or spells differently.

module {
  acc.reduction.recipe @greatest : f32 reduction_operator <maxnumf> init {
  ^bb0(%arg0: f32):
    acc.yield %arg0 : f32
  } combiner {
  ^bb0(%arg0: f32, %arg1: f32):
    acc.yield %arg1 : f32
  }
  func.func @data(%arg0: !fir.ref<i32>, %arg1: !llvm.ptr, %arg2: index) {
    %0 = acc.bounds extent(%arg2 : index) sourceExtent(%arg2 : index) startIdx(%arg2 : index) strideInBytes(true) {note}
    %1 = acc.copyin varPtr(%arg0 : !fir.ref<i32>) bounds(%0) async dataClause(acc_copy) structured(false) implicit(true) name("x") <modifiers = [always,capture]> -> !fir.ref<i32> {note}
    %2 = acc.getdeviceptr varPtr(%arg1 : !llvm.ptr) -> !llvm.ptr
    %3 = acc.use_device varPtr(%arg0 : !fir.ref<i32>) name("x") -> !fir.ref<i32>
    acc.copyout accPtr(%1 : !fir.ref<i32>) to varPtr(%arg0 : !fir.ref<i32>) dataClause(acc_copy) structured(false) implicit(true) name("x") <modifiers = [zero]> {note}
    acc.delete accPtr(%1 : !fir.ref<i32>) async dataClause(acc_copyin) <modifiers = [readonly]>
    acc.exit_data dataOperands(%2 : !llvm.ptr) finalize attributes {note}
    acc.update dataOperands(%2 : !llvm.ptr) ifPresent
    acc.host_data dataOperands(%3 : !fir.ref<i32>) {
      acc.terminator
    } ifPresent
    acc.data {
      acc.terminator
    } defaultAttr(none) attributes {note}
    return
  }
  func.func @compute(%arg0: index) {
    acc.parallel {
      acc.loop control(%arg1 : index) = (%arg0 : index) to (%arg0 : index)  step (%arg0 : index) {
        acc.yield
      } inclusiveUpperbound(array<i1: true>) collapse([1]) collapseDeviceType([#acc.device_type<none>]) independent
      acc.yield
    } defaultAttr(present) selfAttr
    acc.kernels {
      acc.loop {
        acc.yield
      } seq ([#acc.device_type<host>]) auto_  unstructured attributes {note}
      acc.terminator
    } defaultAttr(none)
    acc.serial {
      acc.yield
    } selfAttr
    return
  }
  func.func @environments(%arg0: i32, %arg1: index) {
    acc.kernel_environment async(%arg0 : i32) wait_devnum(%arg1 : index) wait(%arg0, %arg1 : i32, index) {
    }
    acc.kernel_environment wait_devnum(%arg1 : index) {
    }
    acc.kernel_environment async wait {
    }
    acc.kernel_environment async(%arg0 : i32 [#acc.device_type<nvidia>]) wait({devnum: %arg1 : index, %arg0 : i32}) {
    }
    return
  }
  func.func @runtime(%arg0: i32) {
    acc.init device_num(%arg0 : i32) device_types([#acc.device_type<host>, #acc.device_type<nvidia>])
    acc.shutdown device_types([#acc.device_type<star>])
    acc.set default_async(%arg0 : i32) device_type(#acc.device_type<radeon>)
    %0 = acc.on_device %arg0 : i32 -> i1
    return
  }
}
