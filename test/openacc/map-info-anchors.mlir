// RUN: fir-opt-py --acc-fir-map-info-prep %s | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: fir-opt-py --pass-pipeline='builtin.module(any(acc-fir-map-info-prep))' %s | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: fir-opt-py --pass-pipeline='builtin.module(func.func(acc-fir-map-info-prep))' %s | FileCheck %s --check-prefixes=CHECK,FUNC

!holder = !fir.type<_QMmTholder{p:!fir.box<!fir.ptr<i32>>}>
!ref = !fir.ref<!holder>

fir.global @_QMmE.dt.holder : !fir.type<info{sizeinbytes:i64}>
fir.global @_QMmEh : !holder

// CHECK-LABEL: func.func @fortran
// CHECK: acc.map_info
func.func @fortran(%h: !ref) {
  %0 = acc.copyin varPtr(%h : !ref) -> !ref
  return
}

// CHECK-LABEL: llvm.func @constructor
// ALL: acc.map_info
// FUNC: acc.create
llvm.func @constructor() {
  %h = fir.address_of(@_QMmEh) : !ref
  %0 = acc.create varPtr(%h : !ref) -> !ref
  acc.declare_enter dataOperands(%0 : !ref)
  llvm.return
}

// The host's type descriptor cannot be named from another symbol table.
// CHECK-LABEL: gpu.func @device
// ALL-NEXT: arith.constant -1 : i64
// FUNC-NEXT: acc.present
gpu.module @kernels {
  gpu.func @device(%h: !ref) {
    %0 = acc.present varPtr(%h : !ref) -> !ref
    gpu.return
  }
}
