// RUN: fir-opt-py %s | FileCheck %s
// RUN: fir-opt-py --mlir-print-op-generic %s | fir-opt-py | FileCheck %s
// A constant of f80 or f128 keeps every bit. It is hexadecimal unless a double can hold it.

!quad = f128
#tenth = 0.1 : f80
// CHECK: fir.global @array(dense<[5.000000e-01, 0xBFFBCCCCCCCCCCCCCCCD]> : tensor<2xf80>)
fir.global @array(dense<[0.5,
                         -0.1]> : tensor<2xf80>) : !fir.array<2xf80>
// CHECK: fir.global @pair(dense<(0x3FFB999999999999999999999999999A,1.000000e+00)>
fir.global @pair(dense<(0.1, 1.0)> : tensor<1xcomplex<!quad>>) : !fir.array<1xcomplex<f128>>
// CHECK: memref<2xf80> = dense<0x3FFBCCCCCCCCCCCCCCCD>
memref.global @splat : memref<2xf80> = dense<0.1>
// CHECK: llvm.mlir.global external @scalar(0x3FFBCCCCCCCCCCCCCCCD : f80)
llvm.mlir.global @scalar(#tenth) : f80

func.func @f() {
  // CHECK: arith.constant 0x4000C90FDAA22168C235 : f80
  %pi = arith.constant 3.14159265358979323851 : f80
  // CHECK: arith.constant 0x4000921FB54442D18469898CC51701B8 : f128
  %quad = arith.constant 3.14159265358979323846264338327950280 : !quad
  // CHECK: arith.constant 0x7FFEFFFFFFFFFFFFFFFF : f80
  %huge = arith.constant 1.18973149535723176502E+4932 : f80
  // CHECK: arith.constant 0x00000000000000000001 : f80
  %least = arith.constant 3.645200e-4951 : f80
  // CHECK: arith.constant 0x7FFF8000000000000000 : f80
  %infinite = arith.constant 1.0e99999999999999999999 : f80
  // CHECK: arith.constant 0.100000000000000005551 : f80
  %double = arith.constant 0.100000000000000005551 : f80
  // CHECK: arith.constant -0.000000e+00 : f128
  %zero = arith.constant -0.0 : f128
  // CHECK: complex.constant [0x3FFBCCCCCCCCCCCCCCCD : f80, 2.000000e+00 : f80]
  %complex = complex.constant [0.1 : f80, 2.0 : f80] : complex<f80>
  // CHECK: llvm.mlir.constant(dense<0x3FFBCCCCCCCCCCCCCCCD> : vector<2xf80>)
  %vector = llvm.mlir.constant(dense<0.1> : vector<2xf80>) : vector<2xf80>
  // CHECK: a = array<f80: 0x3FFBCCCCCCCCCCCCCCCD>, b = 1.000000e-01 : f64, c = "0.1 : f80",
  // CHECK-SAME: d = sparse<1, 0x3FFBCCCCCCCCCCCCCCCD> : tensor<4xf80>
  %attributes = fir.undefined f80 {a = array<f80: 0.1>, b = 0.1 : f64, c = "0.1 : f80",
                                   d = sparse<[[1]], [0.1]> : tensor<4xf80>}
  return
}
