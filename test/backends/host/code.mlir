// RUN: fir-opt-py %s --acc-to-host | FileCheck %s --check-prefixes=CHECK,THREADS
// RUN: fir-opt-py %s --acc-to-host=threads=false -o %t && FileCheck %s < %t && not grep 'omp[._]' %t

!int = !fir.ref<i32>
!complex = !fir.ref<complex<f32>>

// CHECK-LABEL: func.func @reduction
// THREADS: fir.call @omp_get_max_threads
// THREADS: omp.parallel num_threads
// CHECK: %[[COPY:.*]] = fir.alloca i32
// CHECK: fir.do_loop
// CHECK: fir.store %{{.*}} to %[[COPY]]
// THREADS-NOT: omp.barrier
// THREADS: omp.critical(@__acc_host_reduction)
// CHECK: fir.call @add(%arg0, %[[COPY]])
func.func @reduction(%total: !int, %n: index) {
  %gangs = acc.par_width %n par_dim(#acc.par_dim<block_x>)
  acc.compute_region launch(%width = %gangs) ins(%sum = %total) : (!int) {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %copy = acc.reduction_init %sum <add> : !int {
      %slot = fir.alloca i32
      acc.yield %slot : !int
    }
    scf.parallel (%i) = (%zero) to (%width) step (%one) {
      %term = arith.index_cast %i : index to i32
      fir.store %term to %copy : !int
      scf.reduce
    }
    acc.reduction_combine_region %copy into %sum : !int {
      fir.call @add(%sum, %copy) : (!int, !int) -> ()
      acc.yield
    }
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func.func @two_loops
// THREADS: omp.parallel {
// CHECK: fir.call @first
// THREADS: omp.barrier
// THREADS: fir.if
// CHECK: fir.call @second
func.func @two_loops(%n: index) {
  acc.compute_region ins(%m = %n) : (index) {
    scf.parallel (%i) = (%m) to (%m) step (%m) {
      fir.call @first() : () -> ()
      scf.reduce
    }
    scf.for %i = %m to %m step %m {
      fir.call @second() : () -> ()
    } {acc.par_dims = #acc<par_dims[block_x]>}
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// CHECK-LABEL: func.func @control_flow
// CHECK: %[[SUM:.*]] = fir.do_loop {{.*}} iter_args
// CHECK: %[[TOP:.*]] = llvm.intr.stacksave
// CHECK: fir.alloca !fir.array<?xf32>
// CHECK: %[[NEXT:.*]] = fir.if
// CHECK: llvm.intr.stackrestore %[[TOP]]
// CHECK: fir.result %[[NEXT]]
// CHECK: return %[[SUM]]
func.func @control_flow(%n: i32, %size: index, %keep: i1) -> i32 {
  %sum = scf.for %i = %n to %n step %n iter_args(%last = %n) -> i32 : i32 {
    %work = fir.alloca !fir.array<?xf32>, %size
    %next = scf.if %keep -> i32 {
      scf.yield %last : i32
    } else {
      scf.yield %i : i32
    }
    scf.yield %next : i32
  }
  return %sum : i32
}

// CHECK-LABEL: func.func @atomics
// CHECK: %[[TERM:.*]] = fir.call @term
// THREADS: fir.store %[[TERM]]
// THREADS: %[[TERM:.*]] = fir.load
// THREADS: omp.atomic.capture
// THREADS-NEXT: omp.atomic.update %arg0
// CHECK: arith.addi %{{.*}}, %[[TERM]]
// THREADS: omp.atomic.read
// CHECK: fir.convert %{{.*}} : (i32) -> f32
// THREADS: omp.critical(@__acc_host_atomic)
// CHECK: fir.store %arg3 to %arg2
func.func @atomics(%x: !int, %v: !fir.ref<f32>, %z: !complex, %value: complex<f32>) {
  acc.atomic.capture {
    acc.atomic.update %x : !int {
    ^bb0(%old: i32):
      %term = fir.call @term() : () -> i32
      %new = arith.addi %old, %term : i32
      acc.yield %new : i32
    }
    acc.atomic.read %v = %x : !fir.ref<f32>, !int, i32
  }
  acc.atomic.write %z = %value : !complex, complex<f32>
  return
}

acc.routine @routine func(@gang_routine) gang

// CHECK-LABEL: func.func @gang_routine
// CHECK: llvm.mlir.addressof @__acc_host_gang_number
// CHECK-COUNT-2: llvm.load
// CHECK-COUNT-2: llvm.store
// CHECK: fir.do_loop
func.func @gang_routine(%n: index) attributes {acc.routine_info = #acc.routine_info<[@routine]>} {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.reduce
  } {acc.par_dims = #acc<par_dims[block_x]>}
  return
}

// CHECK-LABEL: func.func @caller
// THREADS: omp.parallel
// THREADS-COUNT-2: llvm.store
// CHECK: fir.call @gang_routine
// THREADS-COUNT-2: llvm.store
func.func @caller(%n: index) {
  acc.compute_region ins(%m = %n) : (index) {
    fir.call @gang_routine(%m) : (index) -> ()
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}

// The stack is restored at each way out, but not where a result may be on it.
// CHECK-LABEL: func.func @stack
// CHECK: %[[TOP:.*]] = llvm.intr.stacksave
// CHECK-NEXT: fir.alloca
// CHECK-NEXT: cf.br
// CHECK: llvm.intr.stackrestore %[[TOP]]
// CHECK-NOT: llvm.intr.stack
// CHECK: return
func.func @stack(%size: index) {
  scf.execute_region {
    %work = fir.alloca !fir.array<?xf32>, %size
    cf.br ^end
  ^end:
    scf.yield
  }
  %kept = scf.execute_region -> !fir.ref<!fir.array<?xf32>> {
    %work = fir.alloca !fir.array<?xf32>, %size
    scf.yield %work : !fir.ref<!fir.array<?xf32>>
  }
  return
}
