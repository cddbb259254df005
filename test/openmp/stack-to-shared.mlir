// RUN: fir-opt-py --split-input-file --verify-diagnostics --omp-stack-to-shared %s | FileCheck %s

#device = #omp.declaretarget<device_type = (nohost), capture_clause = (to)>
module attributes {omp.is_target_device = true} {
  llvm.func @use(!llvm.ptr)
  omp.private {type = private} @fresh : i32
  omp.private {type = firstprivate} @copied : i32 copy {
  ^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
    omp.yield(%to : !llvm.ptr)
  }

  // CHECK-LABEL: llvm.func @uses(
  // CHECK-NEXT:    %[[READ:.*]] = omp.alloc_shared_mem %arg0 x i8
  // CHECK-NEXT:    omp.alloc_shared_mem %arg0 x i16
  // CHECK-NEXT:    omp.alloc_shared_mem %arg0 x i32
  // CHECK-NEXT:    llvm.alloca %arg0 x f32
  // CHECK-NEXT:    llvm.alloca %arg0 x !llvm.ptr
  // CHECK:           llvm.alloca %arg0 x f64
  // CHECK:         omp.free_shared_mem {{.*}} %[[READ]]
  llvm.func @uses(%n: i64) attributes {omp.declare_target = #device} {
    %own = llvm.alloca %n x i8 : (i64) -> !llvm.ptr<5>
    %read = llvm.addrspacecast %own : !llvm.ptr<5> to !llvm.ptr
    %stored = llvm.alloca %n x i16 : (i64) -> !llvm.ptr
    %first = llvm.alloca %n x i32 : (i64) -> !llvm.ptr
    %private = llvm.alloca %n x f32 : (i64) -> !llvm.ptr
    %local = llvm.alloca %n x !llvm.ptr : (i64) -> !llvm.ptr
    llvm.store %stored, %local : !llvm.ptr, !llvm.ptr
    omp.parallel private(@copied %first -> %a, @fresh %private -> %b : !llvm.ptr, !llvm.ptr) {
      %inner = llvm.alloca %n x f64 : (i64) -> !llvm.ptr
      llvm.call @use(%inner) : (!llvm.ptr) -> ()
      %0 = llvm.load %read : !llvm.ptr -> i8
      omp.terminator
    }
    llvm.return
  }

  // Allocated once and freed on every path.
  // CHECK-LABEL: llvm.func @in_loop(
  // CHECK-NEXT:    llvm.mlir.constant
  // CHECK-NEXT:    omp.alloc_shared_mem
  // CHECK:         omp.free_shared_mem
  // CHECK-NEXT:    llvm.return
  llvm.func @in_loop(%again: i1) attributes {omp.declare_target = #device} {
    llvm.br ^body
  ^body:
    %one = llvm.mlir.constant(1 : i64) : i64
    %0 = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
    llvm.call @use(%0) : (!llvm.ptr) -> ()
    llvm.cond_br %again, ^body, ^end
  ^end:
    llvm.return
  }

  // Without `kernel_type`, the second of these kernels is not generic. The third makes a call.
  // CHECK-LABEL: llvm.func @kernels(
  // CHECK:         omp.alloc_shared_mem {{.*}} x i8
  // CHECK:         llvm.alloca {{.*}} x i16
  // CHECK:         omp.alloc_shared_mem {{.*}} x i32
  llvm.func @kernels() {
    omp.target {
      %one = llvm.mlir.constant(1 : i64) : i64
      %0 = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
      llvm.call @use(%0) : (!llvm.ptr) -> ()
      omp.terminator
    }
    omp.target {
      %one = llvm.mlir.constant(1 : i64) : i64
      %0 = llvm.alloca %one x i16 : (i64) -> !llvm.ptr
      omp.parallel {
        omp.wsloop {
          omp.loop_nest (%i) : i64 = (%one) to (%one) step (%one) {
            llvm.call @use(%0) : (!llvm.ptr) -> ()
            omp.yield
          }
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.target {
      %one = llvm.mlir.constant(1 : i64) : i64
      %0 = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
      llvm.call @use(%0) : (!llvm.ptr) -> ()
      omp.parallel {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}

// -----

// CHECK-LABEL: llvm.func @on_host(
// CHECK-NEXT:    llvm.alloca
llvm.func @on_host(%n: i64) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
  %0 = llvm.alloca %n x i32 : (i64) -> !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  llvm.return
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @in_branch(%n: i64, %wanted: i1) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    llvm.cond_br %wanted, ^body, ^end
  ^body:
    // expected-error @below {{needs shared memory, but has a variable size in a branch or a loop}}
    %0 = llvm.alloca %n x i32 : (i64) -> !llvm.ptr
    %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
    llvm.br ^end
  ^end:
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @own_space(%n: i64) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    // expected-error @below {{needs shared memory, but is used in its own address space}}
    %0 = llvm.alloca %n x i32 : (i64) -> !llvm.ptr<5>
    %1 = llvm.ptrtoint %0 : !llvm.ptr<5> to i64
    llvm.return
  }
}
