// RUN: fir-opt-py %s --acc-to-host -o %t && FileCheck %s < %t && not grep 'acc\.' %t

!int = !fir.ref<i32>

acc.global_ctor @start {
  acc.terminator
}
acc.routine @routine func(@clauses) seq

func.func private @after_allocation() attributes {acc.declare_action = #acc.declare_action<postAlloc = @after_allocation>} {
  return
}

// CHECK-LABEL: func.func @clauses
// CHECK-SAME: (%[[X:[^:]*]]:
// CHECK-NOT: after_allocation
// CHECK: fir.call @use(%[[X]])
// CHECK-NOT: omp.
func.func @clauses(%x: !int) attributes {acc.routine_info = #acc.routine_info<[@routine]>} {
  fir.call @after_allocation() : () -> ()
  %in = acc.copyin varPtr(%x : !int) -> !int
  acc.enter_data dataOperands(%in : !int)
  %map = acc.map_info varPtr(%x : !int) descKind(none) mapFlags(to) -> !int
  acc.kernel_environment dataOperands(%map : !int) {
    acc.compute_region ins(%inner = %map) : (!int) {
      fir.call @use(%inner) : (!int) -> ()
      acc.yield
    } <{origin = "acc.parallel"}>
  }
  acc.wait
  acc.copyout accPtr(%in : !int) to varPtr(%x : !int)
  return
}

// CHECK-LABEL: func.func @branches
// CHECK: scf.execute_region
// CHECK: cf.cond_br
// CHECK: scf.yield
func.func @branches(%x: !int, %again: i1) {
  %in = acc.present varPtr(%x : !int) -> !int
  acc.data dataOperands(%in : !int) {
    cf.br ^loop
  ^loop:
    cf.cond_br %again, ^loop, ^end
  ^end:
    acc.terminator
  }
  return
}

// CHECK-LABEL: func.func @devices
// CHECK-SAME: (%[[QUEUE:[^:]*]]: i32, %[[WANTED:[^:]*]]: i1
// CHECK: fir.if %[[WANTED]]
// CHECK: fir.store %[[QUEUE]] to %[[SLOT:[^ ]*]]
// CHECK: fir.call @_QPacc_set_default_async(%[[SLOT]])
// CHECK-COUNT-3: arith.cmpi eq, %[[QUEUE]]
func.func @devices(%number: i32, %wanted: i1) -> i1 {
  acc.init
  acc.set device_num(%number : i32)
  acc.set default_async(%number : i32) if(%wanted)
  %here = "acc.on_device"(%number) : (i32) -> i1
  return %here : i1
}

// CHECK-LABEL: func.func @empty_body
// CHECK-NEXT: return
func.func @empty_body(%x: !int) {
  %in = acc.present varPtr(%x : !int) -> !int
  acc.data dataOperands(%in : !int) {}
  return
}
