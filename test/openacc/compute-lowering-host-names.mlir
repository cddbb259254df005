// RUN: fir-opt-py --acc-compute-lowering=device-type=host %s | FileCheck %s --check-prefix=HOST
// RUN: fir-opt-py --acc-compute-lowering=device-type=radeon %s | FileCheck %s --check-prefix=RADEON

// HOST:   acc.kernel_environment async(%arg0
// HOST:   acc.kernel_environment async(%arg1
// RADEON: acc.kernel_environment async(%arg2
// RADEON: acc.kernel_environment async(%arg2
func.func @names(%a: i32, %b: i32, %c: i32) {
  acc.serial async(%a : i32 [#acc.device_type<host>], %b : i32 [#acc.device_type<multicore>], %c : i32 [#acc.device_type<star>]) {
    acc.yield
  }
  acc.serial async(%a : i32 [#acc.device_type<star>], %b : i32 [#acc.device_type<multicore>], %c : i32 [#acc.device_type<default>]) {
    acc.yield
  }
  return
}
