// RUN: fir-opt-py %s --acc-to-gpu-runtime --remarks-filter=acc-to-gpu-runtime 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t

!int = !fir.ref<i32>
!array = !fir.box<!fir.array<?xf32>>

// CHECK-NOT: gpu.container_module
module attributes {gpu.container_module} {

// A scalar that the kernel only reads is not copied back: its flags are 0x201 and not 0x203.
// CHECK-LABEL: func.func @launch(
// CHECK: arith.constant 513 : i64
// CHECK: arith.constant 515 : i64
// CHECK: fir.call @__tgt_acc_wait(
// CHECK: %[[HANDLE:.*]] = fir.call @__tgt_acc_data_begin(
// CHECK: fir.call @__tgt_acc_get_address(%[[HANDLE]],
// CHECK: llvm.mlir.addressof @__flang_py_image
// CHECK: fir.call @__tgt_acc_kernel(%{{.*}}, %[[HANDLE]],
// CHECK: fir.call @__tgt_acc_data_end(%{{.*}}, %[[HANDLE]])
// REMARK: remark: 'from' is copied to the GPU, unless it is present
// REMARK: remark: 'to' is copied to the GPU and back, unless it is present
func.func @launch(%from: !int, %to: !int, %queue: i32) {
  %one = arith.constant 1 : index
  %size = arith.constant 4 : i64
  %0 = acc.map_info varPtr(%from : !int) size(%size : i64) name("from") descKind(none) mapFlags(to,from,implicit) -> !int
  %1 = acc.map_info varPtr(%to : !int) size(%size : i64) name("to") descKind(none) mapFlags(to,from,implicit) -> !int
  acc.kernel_environment dataOperands(%0, %1 : !int, !int) async(%queue : i32) wait {
    gpu.launch_func @acc_gpu_module::@copy blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%0 : !int, %1 : !int)
  }
  return
}

// Nothing is read under a false `if`, nor from an absent descriptor.
// CHECK-LABEL: func.func @conditional(
// CHECK: %[[HANDLE:.*]] = fir.if %arg1 -> (i64)
// CHECK: %[[PRESENT:.*]] = fir.is_present %arg0
// CHECK: fir.if %[[PRESENT]]
// CHECK: fir.store %arg0
// CHECK: fir.call @__tgt_acc_data_begin(
// CHECK: fir.call @use(%arg0)
// CHECK: fir.call @__tgt_acc_data_end(%{{.*}}, %[[HANDLE]])
// REMARK: remark: 'a' is created on the GPU, unless it is present
func.func @conditional(%a: !array, %condition: i1) {
  %0 = acc.map_info var(%a : !array) name("a") descKind(cfi) mapFlags(none) -> !array
  acc.data if(%condition) dataOperands(%0 : !array) {
    fir.call @use(%0) : (!array) -> ()
    acc.terminator
  }
  return
}

// CHECK-NOT: gpu.
gpu.module @acc_gpu_module {
  gpu.func @copy(%from: !int, %to: !int) kernel {
    %value = fir.load %from : !int
    fir.store %value to %to : !int
    gpu.return
  }
}
}
