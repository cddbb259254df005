// RUN: fir-opt-py --split-input-file --verify-diagnostics --acc-declare-gpu-module-insertion --acc-declare-gpu-module-insertion %s | FileCheck %s
// RUN: fir-opt-py --split-input-file --verify-diagnostics --acc-declare-gpu-module-insertion=cuda-unified %s | FileCheck %s --check-prefix=UNIFIED

// CHECK:      gpu.module @acc_gpu_module
// CHECK-NEXT:   fir.global @early {acc.declare = {{.*}}} : i32 {
// CHECK:        fir.global internal @grid(dense
// CHECK-NEXT:   fir.global @only_there(dense
// CHECK-NEXT:   fir.global @table(dense
// CHECK-NEXT:   fir.global linkonce_odr @_QMmE.dt.cell(dense
// CHECK-NEXT:   memref.global @buffer : memref<2xi32> = dense<1>
// CHECK-NEXT:   llvm.mlir.global internal @count(1 : i32)
// CHECK-NEXT: }
// UNIFIED:      gpu.module @acc_gpu_module
// UNIFIED-NEXT:   fir.global @early {acc.declare = {{.*}}} : i32{{$}}
// UNIFIED-NEXT:   fir.global @grid {
// UNIFIED-NEXT:   fir.global @only_there(dense
// UNIFIED-NEXT:   fir.global @table(dense
// UNIFIED-NEXT:   fir.global @_QMmE.dt.cell {
// UNIFIED-NEXT:   memref.global @buffer : memref<2xi32> {
// UNIFIED-NEXT:   llvm.mlir.global external @count() {
#create = #acc.declare<dataClause = acc_create>
#resident = #acc.declare<dataClause = acc_declare_device_resident>
module attributes {gpu.container_module} {
  fir.global internal @grid(dense<1> : vector<2xi32>) {acc.declare = #create} : !fir.array<2xi32>
  fir.global @only_there(dense<1> : vector<2xi32>) {acc.declare = #resident} : !fir.array<2xi32>
  fir.global @table(dense<1> : vector<2xi32>) {acc.declare = #create} constant : !fir.array<2xi32>
  fir.global linkonce_odr @_QMmE.dt.cell(dense<1> : vector<2xi32>) {acc.declare = #create} constant : !fir.array<2xi32>
  fir.global @on_host : i32
  memref.global @buffer : memref<2xi32> = dense<1> {acc.declare = #create}
  llvm.mlir.global internal @count(1 : i32) {acc.declare = #create} : i32
  fir.global @early {acc.declare = #create} : i32 {
    %0 = arith.constant 1 : i32
    fir.has_value %0 : i32
  }
  gpu.module @acc_gpu_module {
    fir.global @early : i32 {
      %0 = arith.constant 1 : i32
      fir.has_value %0 : i32
    }
  }
}

// -----

// expected-error @below {{not yet implemented: duplicate global symbol 'limit' in gpu module}}
fir.global @limit {acc.declare = #acc.declare<dataClause = acc_copyin>} constant : i32 {
  %0 = arith.constant 1 : i32
  fir.has_value %0 : i32
}
gpu.module @acc_gpu_module {
  fir.global @limit constant : i32 {
    %0 = arith.constant 2 : i32
    fir.has_value %0 : i32
  }
}

// -----

// CHECK-LABEL: fir.global @undeclared
// CHECK-NOT:   gpu.module
fir.global @undeclared : i32
