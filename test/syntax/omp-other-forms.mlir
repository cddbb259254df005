// Text that is read, but printed in another way.
// RUN: fir-opt-py --split-input-file %s | FileCheck %s

// CHECK: omp.critical.declare @lock{{$}}
omp.critical.declare @lock hint(none)

// CHECK-LABEL: @normalized
func.func @normalized(%p: !llvm.ptr, %n: i32) {
  // CHECK: map_clauses(always, tofrom)
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(from, to, always, to) capture(ByRef) -> !llvm.ptr
  // CHECK: map_clauses(none) capture(ByRef) members( :  : ) ->
  %1 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(exit_release_or_enter_alloc) capture(ByRef) members(::) -> !llvm.ptr
  // CHECK: omp.wsloop nowait schedule(static, none, simd) {
  // CHECK-NEXT: step (%arg1) {
  // CHECK: } {kept}
  omp.wsloop schedule(static, simd) nowait {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) collapse(1) { omp.yield } {kept}
  }
  // The user's name locations name no values.
  // CHECK: %canonloop_s1 = omp.new_cli
  // CHECK: %2 = arith.addi %iv_s1, %arg1
  // CHECK: omp.unroll_heuristic(%canonloop_s1){{$}}
  %loop = omp.new_cli loc("handle")
  omp.canonical_loop(%loop) %i : i32 in range(%n) {
    %sum = arith.addi %i, %n : i32 loc("sum")
    omp.terminator
  }
  omp.unroll_heuristic(%loop) -> ()
  return
}

// -----
// What the custom form cannot hold is printed generically.
// CHECK-LABEL: @generic
func.func @generic(%n: i32) {
  // CHECK: "omp.parallel"
  // CHECK-NEXT: ^bb0(%arg1: i32):
  "omp.parallel"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0>}> ({
  ^bb0(%undeclared: i32):
    omp.terminator
  }) : () -> ()
  // CHECK: "omp.wsloop"{{.*}} order_mod =
  omp.wsloop { omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield } } {order_mod = #omp<order_mod reproducible>}
  // CHECK: "omp.wsloop"(%arg0) {{.*}}schedulekind auto
  "omp.wsloop"(%n) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 1>, schedule_kind = #omp<schedulekind auto>}> ({
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield }
  }) : (i32) -> ()
  return
}

// -----
// CHECK-LABEL: @main
func.func @main(%p: !llvm.ptr, %n: index, %m: i32) {
  // CHECK: omp.iterator(%arg3: index) =
  %0 = omp.iterator(%i) = (%n to %n step %n) { omp.yield(%p : !llvm.ptr) } -> !omp.iterated<!llvm.ptr>
  // CHECK: depend(taskdependout -> %arg0 : !llvm.ptr, taskdependin -> %0 : !omp.iterated<!llvm.ptr>)
  omp.taskwait depend(taskdependin -> %0 : !omp.iterated<!llvm.ptr>, taskdependout -> %p : !llvm.ptr)
  // CHECK: dyn_groupprivate(cgroup, fallback(null), %arg2 : i32)
  omp.target dyn_groupprivate(%m : i32, fallback(null), cgroup) { omp.terminator }
  return
}
