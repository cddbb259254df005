// RUN: fir-opt-py %s --acc-to-host --remarks-filter-missed=. --verify-diagnostics | FileCheck %s

// A loop made of branches is shared only in the form that Flang gives a counted DO loop.

!int = !fir.ref<i32>

// A count runs down, and the variable goes up by a constant.
// CHECK-LABEL: func.func @counted
// CHECK: omp.parallel
func.func @counted() {
  acc.compute_region {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.execute_region {
      %count = fir.alloca i32
      %i = fir.alloca i32
      cf.br ^test
    ^test:
      %left = fir.load %count : !int
      %more = arith.cmpi sgt, %left, %zero : i32
      cf.cond_br %more, ^body, ^end
    ^body:
      %now = fir.load %i : !int
      %next = arith.addi %now, %one : i32
      %rest = arith.subi %left, %one : i32
      fir.store %rest to %count : !int
      fir.store %next to %i : !int
      cf.br ^test
    ^end:
      scf.yield
    } {acc.unstructured_independent_loop}
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// The test is not of a count.
// CHECK-LABEL: func.func @no_count
// CHECK-NOT: omp.parallel
func.func @no_count() {
  // expected-remark@+1 {{it has no loop to share}}
  acc.compute_region {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.execute_region {
      %count = fir.alloca i32
      %i = fir.alloca i32
      cf.br ^test
    ^test:
      %left = fir.load %count : !int
      %more = arith.cmpi sgt, %zero, %left : i32
      cf.cond_br %more, ^body, ^end
    ^body:
      %now = fir.load %i : !int
      %next = arith.addi %now, %one : i32
      %rest = arith.subi %left, %one : i32
      fir.store %rest to %count : !int
      fir.store %next to %i : !int
      cf.br ^test
    ^end:
      scf.yield
    } {acc.unstructured_independent_loop}
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// The count is a variable of the program, as in a DO WHILE.
// CHECK-LABEL: func.func @declared_count
// CHECK-NOT: omp.parallel
func.func @declared_count() {
  // expected-remark@+1 {{it has no loop to share}}
  acc.compute_region {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.execute_region {
      %count = fir.alloca i32
      %i = fir.alloca i32
      cf.br ^test
    ^test:
      %name = fir.declare %count {uniq_name = "n"} : (!int) -> !int
      %left = fir.load %count : !int
      %more = arith.cmpi sgt, %left, %zero : i32
      cf.cond_br %more, ^body, ^end
    ^body:
      %now = fir.load %i : !int
      %next = arith.addi %now, %one : i32
      %rest = arith.subi %left, %one : i32
      fir.store %rest to %count : !int
      fir.store %next to %i : !int
      cf.br ^test
    ^end:
      scf.yield
    } {acc.unstructured_independent_loop}
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// The body does not end by storing the count.
// CHECK-LABEL: func.func @count_not_stored
// CHECK-NOT: omp.parallel
func.func @count_not_stored() {
  // expected-remark@+1 {{it has no loop to share}}
  acc.compute_region {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.execute_region {
      %count = fir.alloca i32
      %i = fir.alloca i32
      cf.br ^test
    ^test:
      %left = fir.load %count : !int
      %more = arith.cmpi sgt, %left, %zero : i32
      cf.cond_br %more, ^body, ^end
    ^body:
      %now = fir.load %i : !int
      %next = arith.addi %now, %one : i32
      %rest = arith.subi %left, %one : i32
      fir.store %next to %i : !int
      cf.br ^test
    ^end:
      scf.yield
    } {acc.unstructured_independent_loop}
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// The variable does not go up by a step.
// CHECK-LABEL: func.func @no_step
// CHECK-NOT: omp.parallel
func.func @no_step() {
  // expected-remark@+1 {{it has no loop to share}}
  acc.compute_region {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.execute_region {
      %count = fir.alloca i32
      %i = fir.alloca i32
      cf.br ^test
    ^test:
      %left = fir.load %count : !int
      %more = arith.cmpi sgt, %left, %zero : i32
      cf.cond_br %more, ^body, ^end
    ^body:
      %now = fir.load %i : !int
      %next = arith.addi %now, %one : i32
      %rest = arith.subi %left, %one : i32
      fir.store %rest to %count : !int
      fir.store %rest to %i : !int
      cf.br ^test
    ^end:
      scf.yield
    } {acc.unstructured_independent_loop}
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func.func @no_test
// CHECK-NOT: omp.parallel
func.func @no_test() {
  // expected-remark@+1 {{it has no loop to share}}
  acc.compute_region {
    scf.execute_region {
      scf.yield
    } {acc.unstructured_independent_loop}
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}
