// What both spellings can say is one module, and --syntax=22 drops what only describes it.
// RUN: fir-opt-py --split-input-file --syntax=22 %s | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: fir-opt-py --split-input-file --syntax=main %s | FileCheck %s --check-prefixes=CHECK,NEW
// RUN: fir-opt-py --split-input-file --mlir-print-op-generic %s | FileCheck %s --check-prefix=AUTO

// CHECK-LABEL: @bare_22
// OLD-NEXT: omp.target ompx_bare {
// NEW-NEXT: omp.target kernel_type(bare) {
// AUTO: "omp.target"() <{bare, operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}>
func.func @bare_22() {
  omp.target ompx_bare { omp.teams { omp.terminator } omp.terminator }
  return
}

// -----
// CHECK-LABEL: @bare_main
// OLD-NEXT: omp.target ompx_bare {
// NEW-NEXT: omp.target kernel_type(bare) {
// AUTO: "omp.target"() <{kernel_type = #omp<kernel_type(bare)>, operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}>
func.func @bare_main() {
  omp.target kernel_type(bare) { omp.teams { omp.terminator } omp.terminator }
  return
}

// -----
// CHECK-LABEL: @dropped
// OLD-NEXT: var_ptr_ptr(%arg0 : !llvm.ptr) ->
// NEW-NEXT: var_ptr_ptr(%arg0 : !llvm.ptr, f32) ->
// OLD-NEXT: omp.target {
// NEW-NEXT: omp.target kernel_type(generic) {
// AUTO: var_ptr_ptr_type = f32, var_ptr_type = i64}>
func.func @dropped(%p: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(to) capture(ByRef) var_ptr_ptr(%p : !llvm.ptr, f32) -> !llvm.ptr
  omp.target kernel_type(generic) { omp.terminator }
  return
}

// -----
// CHECK-LABEL: @never_invented
// CHECK-NEXT: var_ptr_ptr(%arg0 : !llvm.ptr) ->
// CHECK-NEXT: omp.target {
// AUTO: partial_map = false, var_type = i64}>
// AUTO: "omp.taskwait"(%arg0) <{depend_kinds = [#omp<clause_task_depend(taskdependin)>]}>
func.func @never_invented(%p: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(to) capture(ByRef) var_ptr_ptr(%p : !llvm.ptr) -> !llvm.ptr
  omp.target { omp.terminator }
  omp.taskwait depend(taskdependin -> %p : !llvm.ptr)
  return
}

// -----
// CHECK-LABEL: @generic_main
// CHECK-NEXT: omp.map.info var_ptr(%arg0 : !llvm.ptr, i16) map_clauses(to) capture(ByRef) -> !llvm.ptr{{$}}
// CHECK-NEXT: omp.task depend(taskdependin -> %arg0 : !llvm.ptr) if(%arg1) {
// AUTO: "omp.task"(%arg0, %arg1) <{depend_kinds = {{.*}} array<i32: 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0>}>
// AUTO: "omp.taskwait"() <{operandSegmentSizes = array<i32: 0, 0>}>
func.func @generic_main(%p: !llvm.ptr, %c: i1) {
  %0 = "omp.map.info"(%p) <{map_capture_type = #omp<variable_capture_kind(ByRef)>, map_type = #omp<clause_map_flags to>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, var_ptr_type = i16}> : (!llvm.ptr) -> !llvm.ptr
  "omp.task"(%p, %c) <{depend_iterated_kinds = [], depend_kinds = [#omp<clause_task_depend(taskdependin)>], operandSegmentSizes = array<i32: 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : (!llvm.ptr, i1) -> ()
  omp.taskwait
  return
}

// -----
// CHECK-LABEL: @bare_enums
// CHECK-SAME: <device_type = (host), capture_clause = (link)>
func.func private @bare_enums() attributes {omp.declare_target = #omp.declaretarget<device_type = host, capture_clause = link>}
