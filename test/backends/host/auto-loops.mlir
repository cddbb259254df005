// RUN: fir-opt-py %s --acc-to-host --remarks-filter-missed=. --verify-diagnostics | FileCheck %s

// Which loops of `kernels` without an `independent` clause get threads.

!row = !fir.ref<!fir.array<8xindex>>

// The subscript follows the index.
// CHECK-LABEL: func.func @own_element
// CHECK: omp.parallel
func.func @own_element(%argument: !row, %count: index) {
  acc.compute_region ins(%raw = %argument, %n = %count) : (!row, index) {
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    %a = fir.declare %raw(%shape) {uniq_name = "a"} : (!row, !fir.shape<1>) -> !row
    scf.for %i = %n to %n step %n {
      %slot = fir.alloca index
      fir.store %i to %slot : !fir.ref<index>
      %k = fir.load %slot : !fir.ref<index>
      %element = fir.array_coor %a(%shape) %k : (!row, !fir.shape<1>, index) -> !fir.ref<index>
      fir.store %k to %element : !fir.ref<index>
    }
    acc.yield
  } <{origin = "acc.kernels"}>
  return
}

// The program asks for one thread.
// CHECK-LABEL: func.func @sequential
// CHECK-NOT: omp.parallel
func.func @sequential(%argument: !row, %count: index) {
  acc.compute_region ins(%raw = %argument, %n = %count) : (!row, index) {
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    %a = fir.declare %raw(%shape) {uniq_name = "a"} : (!row, !fir.shape<1>) -> !row
    scf.for %i = %n to %n step %n {
      %slot = fir.alloca index
      fir.store %i to %slot : !fir.ref<index>
      %k = fir.load %slot : !fir.ref<index>
      %element = fir.array_coor %a(%shape) %k : (!row, !fir.shape<1>, index) -> !fir.ref<index>
      fir.store %k to %element : !fir.ref<index>
    } {acc.par_dims = #acc<par_dims[sequential]>}
    acc.yield
  } <{origin = "acc.kernels"}>
  return
}

// Two indices give one subscript.
// CHECK-LABEL: func.func @rounded
// CHECK-NOT: omp.parallel
func.func @rounded(%argument: !row, %count: index) {
  acc.compute_region ins(%raw = %argument, %n = %count) : (!row, index) {
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    %a = fir.declare %raw(%shape) {uniq_name = "a"} : (!row, !fir.shape<1>) -> !row
    // expected-remark@+1 {{two iterations may use the same part}}
    scf.for %i = %n to %n step %n {
      %slot = fir.alloca index
      %j = arith.divsi %i, %n : index
      fir.store %j to %slot : !fir.ref<index>
      %k = fir.load %slot : !fir.ref<index>
      %element = fir.array_coor %a(%shape) %k : (!row, !fir.shape<1>, index) -> !fir.ref<index>
      fir.store %k to %element : !fir.ref<index>
    }
    acc.yield
  } <{origin = "acc.kernels"}>
  return
}

// So they may here.
// CHECK-LABEL: func.func @squared
// CHECK-NOT: omp.parallel
func.func @squared(%argument: !row, %count: index) {
  acc.compute_region ins(%raw = %argument, %n = %count) : (!row, index) {
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    %a = fir.declare %raw(%shape) {uniq_name = "a"} : (!row, !fir.shape<1>) -> !row
    // expected-remark@+1 {{two iterations may use the same part}}
    scf.for %i = %n to %n step %n {
      %slot = fir.alloca index
      %j = arith.muli %i, %i : index
      fir.store %j to %slot : !fir.ref<index>
      %k = fir.load %slot : !fir.ref<index>
      %element = fir.array_coor %a(%shape) %k : (!row, !fir.shape<1>, index) -> !fir.ref<index>
      fir.store %k to %element : !fir.ref<index>
    }
    acc.yield
  } <{origin = "acc.kernels"}>
  return
}

// Nothing says what the array is.
// CHECK-LABEL: func.func @undeclared
// CHECK-NOT: omp.parallel
func.func @undeclared(%argument: !row, %count: index) {
  acc.compute_region ins(%raw = %argument, %n = %count) : (!row, index) {
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    %a = fir.declare %raw(%shape) {uniq_name = "a"} : (!row, !fir.shape<1>) -> !row
    // expected-remark@+1 {{two iterations may use the same part}}
    scf.for %i = %n to %n step %n {
      %slot = fir.alloca index
      fir.store %i to %slot : !fir.ref<index>
      %k = fir.load %slot : !fir.ref<index>
      %element = fir.array_coor %raw(%shape) %k : (!row, !fir.shape<1>, index) -> !fir.ref<index>
      fir.store %k to %element : !fir.ref<index>
    }
    acc.yield
  } <{origin = "acc.kernels"}>
  return
}

// This op does not count in the dimensions of the declaration.
// CHECK-LABEL: func.func @other_subscripts
// CHECK-NOT: omp.parallel
func.func @other_subscripts(%argument: !row, %count: index) {
  acc.compute_region ins(%raw = %argument, %n = %count) : (!row, index) {
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    %a = fir.declare %raw(%shape) {uniq_name = "a"} : (!row, !fir.shape<1>) -> !row
    // expected-remark@+1 {{two iterations may use the same part}}
    scf.for %i = %n to %n step %n {
      %slot = fir.alloca index
      fir.store %i to %slot : !fir.ref<index>
      %k = fir.load %slot : !fir.ref<index>
      %element = fir.coordinate_of %a, %k : (!row, index) -> !fir.ref<index>
      fir.store %k to %element : !fir.ref<index>
    }
    acc.yield
  } <{origin = "acc.kernels"}>
  return
}

// The procedure could do anything.
// CHECK-LABEL: func.func @indirect_call
// CHECK-NOT: omp.parallel
func.func @indirect_call(%argument: !row, %count: index) {
  acc.compute_region ins(%raw = %argument, %n = %count) : (!row, index) {
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    %a = fir.declare %raw(%shape) {uniq_name = "a"} : (!row, !fir.shape<1>) -> !row
    // expected-remark@+1 {{it calls a procedure}}
    scf.for %i = %n to %n step %n {
      %slot = fir.alloca index
      %code = fir.address_of(@anything) : () -> ()
      fir.call %code() : () -> ()
    }
    acc.yield
  } <{origin = "acc.kernels"}>
  return
}

// Unreachable code may derive an address from itself.
// CHECK-LABEL: func.func @cycle
// CHECK-NOT: omp.parallel
func.func @cycle(%count: index) {
  acc.compute_region ins(%n = %count) : (index) {
    // expected-remark@+1 {{the loop is not known to be independent}}
    scf.for %i = %n to %n step %n {
      scf.execute_region {
        scf.yield
      ^unreachable:
        %one = fir.convert %other : (!fir.heap<index>) -> !fir.ref<index>
        %other = fir.convert %one : (!fir.ref<index>) -> !fir.heap<index>
        fir.store %i to %one : !fir.ref<index>
        scf.yield
      }
    }
    acc.yield
  } <{origin = "acc.kernels"}>
  return
}
