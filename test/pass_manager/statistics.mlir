// RUN: fir-opt-py --cuf-alloc-delay --fir-acc-recipe-bufferization --acc-declare-action-conversion \
// RUN:   --omp-host-op-filter --mlir-pass-statistics %s -o /dev/null 2>&1 | FileCheck %s

// CHECK-DAG: 1 descriptors delayed
// CHECK-DAG: 1 descriptors left in place
// CHECK-DAG: 1 recipes bufferized
// CHECK-DAG: 1 clauses bufferized
// CHECK-DAG: 2 calls inserted
// CHECK-DAG: 1 recipes not found
// CHECK-DAG: 1 globals made internal
// CHECK-DAG: 1 host functions filtered
// CHECK-DAG: 1 placeholder arguments
// CHECK-DAG: 1 target regions kept

!box = !fir.box<i32>
!ref = !fir.ref<!box>

module attributes {omp.is_target_device = true} {
  acc.private.recipe @r : !box init {
  ^bb0(%a: !box):
    acc.yield %a : !box
  }
  func.func @f(%b: !box) {
    %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
    %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
    %1 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
    %p = acc.private var(%b : !box) recipe(@r) -> !box
    fir.store %b to %a {acc.declare_action = #acc.declare_action<preAlloc = @sync, postAlloc = @sync, preDealloc = @absent>} : !ref
    return
  }
  func.func private @sync()
  llvm.mlir.global external @g() : i32
  llvm.func @host(%p: !llvm.ptr) {
    %n = llvm.load %p : !llvm.ptr -> i32
    omp.target thread_limit(%n : i32) {
      omp.terminator
    }
    llvm.return
  }
}
