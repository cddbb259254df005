// RUN: fir-opt-py %s --acc-to-host --remarks-filter-missed=. --verify-diagnostics | FileCheck %s

// What every gang may do outside the loops that they share.

!real = !fir.ref<f32>

// A pure function only gives a result.
// CHECK-LABEL: func.func @pure_function
// CHECK: omp.parallel
func.func @pure_function(%argument: !real, %count: index) {
  acc.compute_region ins(%shared = %argument, %n = %count) : (!real, index) {
    %0 = fir.call @area(%shared) proc_attrs<pure> : (!real) -> f32
    scf.parallel (%i) = (%n) to (%n) step (%n) {
      scf.reduce
    }
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// A pure subroutine changes its arguments.
// CHECK-LABEL: func.func @pure_subroutine
// CHECK-NOT: omp.parallel
func.func @pure_subroutine(%argument: !real, %count: index) {
  acc.compute_region ins(%shared = %argument, %n = %count) : (!real, index) {
    // expected-remark@+1 {{one gang runs the region}}
    fir.call @grow(%shared) proc_attrs<pure> : (!real) -> ()
    scf.parallel (%i) = (%n) to (%n) step (%n) {
      scf.reduce
    }
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// Nothing is known of this procedure.
// CHECK-LABEL: func.func @indirect_call
// CHECK-NOT: omp.parallel
func.func @indirect_call(%argument: !real, %count: index) {
  acc.compute_region ins(%shared = %argument, %n = %count) : (!real, index) {
    %code = fir.address_of(@anything) : () -> ()
    // expected-remark@+1 {{each would repeat what this call does}}
    fir.call %code() : () -> ()
    scf.parallel (%i) = (%n) to (%n) step (%n) {
      scf.reduce
    }
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// WHERE and FORALL name both sides of an assignment with `hlfir.yield`.
// CHECK-LABEL: func.func @right_side
// CHECK: omp.parallel
func.func @right_side(%argument: !real, %count: index) {
  acc.compute_region ins(%shared = %argument, %n = %count) : (!real, index) {
    %own = fir.alloca f32
    hlfir.region_assign {
      hlfir.yield %shared : !real
    } to {
      hlfir.yield %own : !real
    }
    scf.parallel (%i) = (%n) to (%n) step (%n) {
      scf.reduce
    }
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// The left side is written.
// CHECK-LABEL: func.func @left_side
// CHECK-NOT: omp.parallel
func.func @left_side(%argument: !real, %count: index) {
  acc.compute_region ins(%shared = %argument, %n = %count) : (!real, index) {
    %own = fir.alloca f32
    hlfir.region_assign {
      hlfir.yield %shared : !real
    } to {
      // expected-remark@+1 {{several would race to update}}
      hlfir.yield %shared : !real
    }
    scf.parallel (%i) = (%n) to (%n) step (%n) {
      scf.reduce
    }
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// Any other value that they yield is only read.
// CHECK-LABEL: func.func @mask
// CHECK: omp.parallel
func.func @mask(%argument: !real, %count: index) {
  acc.compute_region ins(%shared = %argument, %n = %count) : (!real, index) {
    %mask = fir.convert %shared : (!real) -> !fir.ref<!fir.array<1x!fir.logical<4>>>
    hlfir.where {
      hlfir.yield %mask : !fir.ref<!fir.array<1x!fir.logical<4>>>
    } do {
    }
    scf.parallel (%i) = (%n) to (%n) step (%n) {
      scf.reduce
    }
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}
