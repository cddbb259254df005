// RUN: fir-opt-py --omp-function-filtering --split-input-file --remarks-filter=. --verify-diagnostics %s \
// RUN:   -o %t && FileCheck %s < %t && not grep @gone %t

#host = #omp.declaretarget<device_type = (host), capture_clause = (enter)>
#device = #omp.declaretarget<device_type = (nohost), capture_clause = (to)>

module attributes {omp.is_target_device = true} {
  // expected-remark@+1 {{erased the host function 'gone_copy'}}
  func.func private @gone_copy(!fir.ref<i32>, !fir.ref<i32>) attributes {omp.declare_target = #host}
  // expected-remark@+1 {{erased the host function 'gone'}}
  func.func private @gone() -> i32

  // CHECK: func.func @internal() attributes {omp.declare_target = {{.*}}nohost
  func.func private @internal() attributes {fir.host_symbol = @gone, omp.declare_target = #device} {
    return
  }

  // CHECK: func.func @launch({{.*}}device_type = (host), capture_clause = (to)
  // CHECK-NEXT: %[[UNDEFINED:.*]] = fir.undefined i32
  // CHECK-NEXT: omp.single {
  // CHECK-NEXT: omp.target
  // CHECK-NOT: omp.single
  // CHECK: return %[[UNDEFINED]]
  // expected-remark@+1 {{kept 'launch' for its target regions}}
  func.func @launch(%x: !fir.ref<i32>) -> i32 {
    %0 = fir.call @gone() : () -> i32
    omp.single copyprivate(%x -> @gone_copy : !fir.ref<i32>) {
      omp.target {
        omp.terminator
      }
      omp.terminator
    }
    omp.single copyprivate(%x -> @gone_copy : !fir.ref<i32>) {
      %1 = fir.call @gone() : () -> i32
      omp.terminator
    }
    return %0 : i32
  }
}

// -----

// CHECK: func.func private @in_a_host_module
module attributes {omp.is_target_device = false} {
  func.func private @in_a_host_module()
}

// -----

// A result needs no `fir.undefined` if its only user calls a function that came earlier.
// CHECK-LABEL: func.func @order(
// CHECK-NEXT: fir.undefined i64
// CHECK-NEXT: omp.target
module attributes {omp.is_target_device = true} {
  // expected-remark@+1 {{erased}}
  func.func private @gone_first(i32) -> i64
  // expected-remark@+1 {{erased}}
  func.func private @gone_second(i64) -> i32
  // expected-remark@+1 {{kept}}
  func.func @order(%x: i32, %y: i64) {
    %0 = fir.call @gone_second(%y) : (i64) -> i32
    %1 = fir.call @gone_first(%0) : (i32) -> i64
    %2 = fir.call @gone_second(%1) : (i64) -> i32
    omp.target {
      omp.terminator
    }
    return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  // expected-remark@+1 {{erased}}
  func.func private @on_host()
  // expected-remark@+1 {{kept}}
  func.func @unmarked() {
    omp.target {
      // expected-error@+1 {{in device code uses 'on_host', which is not 'declare target'}}
      fir.call @on_host() : () -> ()
      omp.terminator
    }
    return
  }
}
