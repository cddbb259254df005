// RUN: fir-opt-py %s --acc-hoist-host-bounds | FileCheck %s

func.func private @of_other_file(!fir.ref<i32>) -> i32
func.func @of_this_file(%x: !fir.ref<i32>) -> i32 {
  %value = fir.load %x : !fir.ref<i32>
  return %value : i32
}

// The call gets the host's variable. The others stay: one can become a routine, one is not pure,
// and one takes what the construct computes.
// CHECK-LABEL: func @combined
// CHECK-SAME: (%[[HOST:.*]]: !fir.ref<i32>)
// CHECK: fir.call @of_other_file(%[[HOST]])
// CHECK-NEXT: acc.parallel
// CHECK-NEXT: fir.call @of_this_file
// CHECK-NEXT: fir.call @of_other_file
// CHECK-NEXT: fir.alloca
// CHECK-NEXT: fir.call @of_other_file
func.func @combined(%x: !fir.ref<i32>) {
  %mapped = acc.copyin varPtr(%x : !fir.ref<i32>) -> !fir.ref<i32>
  acc.parallel combined(loop) dataOperands(%mapped : !fir.ref<i32>) {
    %0 = fir.call @of_other_file(%mapped) proc_attrs<pure> : (!fir.ref<i32>) -> i32
    %1 = fir.call @of_this_file(%mapped) proc_attrs<pure> : (!fir.ref<i32>) -> i32
    %2 = fir.call @of_other_file(%mapped) : (!fir.ref<i32>) -> i32
    %own = fir.alloca i32
    %3 = fir.call @of_other_file(%own) proc_attrs<pure> : (!fir.ref<i32>) -> i32
    acc.yield
  }
  return
}

// Statements before the call may change its argument.
// CHECK-LABEL: func @not_combined
// CHECK-NEXT: acc.parallel
// CHECK-NEXT: fir.call @of_other_file
func.func @not_combined(%x: !fir.ref<i32>) {
  acc.parallel {
    %0 = fir.call @of_other_file(%x) proc_attrs<pure> : (!fir.ref<i32>) -> i32
    acc.yield
  }
  return
}
