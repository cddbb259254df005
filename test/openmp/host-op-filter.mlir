// RUN: fir-opt-py --omp-host-op-filter --split-input-file %s | FileCheck %s

!ptr = !llvm.ptr

module attributes {omp.is_target_device = true} {
  omp.private {type = private} @private : i32

  // CHECK: llvm.mlir.global internal @plain
  // CHECK: llvm.mlir.global external @declared
  llvm.mlir.global external @plain() : i32
  llvm.mlir.global external @declared() {omp.declare_target = #omp.declaretarget<device_type = (host), capture_clause = (to)>} : i32

  // CHECK: llvm.func @external() -> i32
  llvm.func @external() -> i32

  // CHECK-LABEL: llvm.func @on_device() -> i32
  // CHECK-NEXT:  llvm.call @external
  llvm.func @on_device() -> i32 attributes {omp.declare_target = #omp.declaretarget<device_type = (nohost), capture_clause = (to)>} {
    %0 = llvm.call @external() : () -> i32
    llvm.return %0 : i32
  }

  // CHECK-LABEL: llvm.func @signature
  // CHECK-SAME:  (%{{.*}}: i32 {llvm.noundef}, %[[N:.*]]: i32) attributes
  // CHECK-NEXT:  omp.target thread_limit(%[[N]] : i32) {
  // CHECK-NEXT:  llvm.call @external
  // CHECK:       llvm.return{{$}}
  llvm.func @signature(%x: i32 {llvm.noundef}, ...) -> (i32 {llvm.signext}) attributes {omp.declare_target = #omp.declaretarget<device_type = (host), capture_clause = (to)>} {
    %n = llvm.call @external() : () -> i32
    omp.target thread_limit(%n : i32) {
      %0 = llvm.call @external() : () -> i32
      omp.terminator
    }
    llvm.return %n : i32
  }

  // CHECK-LABEL: llvm.func @members
  // CHECK-NEXT:  %[[GLOBAL:.*]] = llvm.mlir.addressof @plain
  // CHECK-NEXT:  %[[FIELD:.*]] = llvm.getelementptr %[[GLOBAL]][%arg1]
  // CHECK-NEXT:  %[[MEMBER:.*]] = omp.map.info {{.*}} var_ptr_ptr(%[[FIELD]] : !llvm.ptr) -> !llvm.ptr
  // CHECK-NEXT:  %[[WHOLE:.*]] = omp.map.info {{.*}} members(%[[MEMBER]] :
  // CHECK-NEXT:  omp.target map_entries(%[[WHOLE]] -> %{{.*}}, %[[MEMBER]] ->
  llvm.func @members(%p: !ptr) {
    %global = llvm.mlir.addressof @plain : !ptr
    %n = llvm.load %p : !ptr -> i32
    %field = llvm.getelementptr %global[%n] : (!ptr, i32) -> !ptr, i32
    %bounds = omp.map.bounds upper_bound(%n : i32)
    %member = omp.map.info var_ptr(%p : !ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%field : !ptr) bounds(%bounds) -> !ptr
    %whole = omp.map.info var_ptr(%p : !ptr, i32) map_clauses(to) capture(ByRef) members(%member : [0] : !ptr) -> !ptr
    omp.target map_entries(%whole -> %a, %member -> %b : !ptr, !ptr) {
      omp.terminator
    }
    llvm.return
  }

  // CHECK-LABEL: llvm.func @nesting
  // CHECK-SAME:  (%[[P:.*]]: !llvm.ptr, %[[PRIVATE:.*]]: !llvm.ptr, %[[LATER:.*]]: !llvm.ptr)
  // CHECK-NEXT:  omp.map.info var_ptr(%[[LATER]] :
  // CHECK-NEXT:  omp.target is_device_ptr(%[[P]], %[[PRIVATE]] : {{.*}}) has_device_addr
  // CHECK-NEXT:  omp.terminator
  // CHECK-NEXT:  }
  // CHECK-NEXT:  llvm.return
  llvm.func @nesting(%p: !ptr) {
    %outer = omp.map.info var_ptr(%p : !ptr, i32) map_clauses(return_param) capture(ByRef) -> !ptr
    llvm.br ^next(%p : !ptr)
  ^next(%later: !ptr):
    omp.target_data use_device_ptr(%outer -> %on_device : !ptr) {
      omp.parallel private(@private %p -> %private : !ptr) {
        %map = omp.map.info var_ptr(%later : !ptr, i32) map_clauses(to) capture(ByRef) -> !ptr
        omp.target is_device_ptr(%on_device, %private : !ptr, !ptr) has_device_addr(%map -> %a : !ptr) {
          omp.terminator
        }
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }

  // CHECK-LABEL: llvm.func @clauses
  // CHECK-NEXT:  omp.target allocate(%arg1 : i32 -> %arg0 : !llvm.ptr) nowait private(@private %arg0
  llvm.func @clauses(%p: !ptr, %n: i32, %flag: i1) {
    omp.target allocate(%n : i32 -> %p : !ptr) depend(taskdependin -> %p : !ptr) device(%n : i32) if(%flag) nowait private(@private %p -> %a : !ptr) {
      omp.terminator
    }
    llvm.return
  }

  // CHECK-LABEL: llvm.func @map_as_pointer
  // CHECK-NEXT:  %[[MAP:.*]] = omp.map.info
  // CHECK-NEXT:  omp.target is_device_ptr(%arg1 : !llvm.ptr) map_entries(%[[MAP]] ->
  llvm.func @map_as_pointer(%p: !ptr) {
    %n = llvm.mlir.constant(1 : i32) : i32
    %bounds = omp.map.bounds upper_bound(%n : i32)
    %map = omp.map.info var_ptr(%p : !ptr, i32) map_clauses(to) capture(ByRef) bounds(%bounds) -> !ptr
    omp.target is_device_ptr(%map : !ptr) map_entries(%map -> %a : !ptr) {
      omp.terminator
    }
    llvm.return
  }

  // CHECK-LABEL: llvm.func @depends_on_itself(%arg0: i32)
  // CHECK-NEXT:  omp.target thread_limit(%arg0 : i32)
  llvm.func @depends_on_itself() {
    llvm.return
  ^dead:
    %n = llvm.add %n, %n : i32
    omp.target thread_limit(%n : i32) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

// CHECK-LABEL: module @host
// CHECK-NEXT:  llvm.mlir.global external
// CHECK-NEXT:  llvm.func @f(%arg0: i32) -> i32
module @host attributes {omp.is_target_device = false} {
  llvm.mlir.global external @g() : i32
  llvm.func @f(%n: i32) -> i32 {
    llvm.return %n : i32
  }
}

// -----

// CHECK-LABEL: module @no_openmp
// CHECK-NEXT:  llvm.mlir.global external
module @no_openmp {
  llvm.mlir.global external @g() : i32
}
