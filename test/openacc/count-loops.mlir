// RUN: fir-opt-py %s --acc-count-loops --remarks-filter-missed=. --verify-diagnostics | FileCheck %s

!int = !fir.ref<i32>
#any = [#acc.device_type<none>]

// The variable is not the loop's own, so it gets its final value afterwards.
// CHECK-LABEL: func.func @counted
// CHECK: acc.loop control(%[[I:.*]] : i32) = (%arg1 : i32)
// CHECK: fir.store %[[I]] to %arg0
// CHECK-NOT: fir.store
// CHECK: acc.yield
// CHECK: fir.store %{{.*}} to %arg0
func.func @counted(%i: !int, %first: i32, %trips: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  acc.loop {
    %count = fir.alloca i32
    fir.store %trips to %count : !int
    fir.store %first to %i : !int
    cf.br ^test
  ^test:
    %left = fir.load %count : !int
    %more = arith.cmpi sgt, %left, %zero : i32
    cf.cond_br %more, ^body, ^end
  ^body:
    %before = fir.load %count : !int
    %rest = arith.subi %before, %one : i32
    fir.store %rest to %count : !int
    %now = fir.load %i : !int
    %next = arith.addi %now, %one : i32
    fir.store %next to %i : !int
    cf.br ^test
  ^end:
    acc.yield
  } attributes {independent = #any, unstructured}
  return
}

// CHECK-LABEL: func.func @ends_early
// CHECK: acc.loop {
func.func @ends_early(%stop: i1) {
  // expected-remark@+1 {{its iterations cannot be counted}}
  acc.loop {
    cf.br ^test
  ^test:
    cf.cond_br %stop, ^end, ^body
  ^body:
    cf.cond_br %stop, ^end, ^test
  ^end:
    acc.yield
  } attributes {independent = #any, unstructured}
  return
}
