// RUN: fir-opt-py --acc-fir-map-info-prep %s | FileCheck %s
// A second run finds nothing to do.
// RUN: fir-opt-py --acc-fir-map-info-prep --acc-fir-map-info-prep %s | FileCheck %s

!real = !fir.ref<f64>

// CHECK: #[[END:.*]] = loc("tide.f90":30:7)
// CHECK-LABEL: func.func @entry_and_exit
// CHECK-NEXT: %[[SIZE:.*]] = arith.constant 8 : i64
// CHECK-NEXT: %[[MAP:.*]] = acc.map_info varPtr(%arg0 : {{.*}} size(%[[SIZE]] : i64) elementSize(8) name("level") exitLoc(#[[END]]) descKind(none) mapFlags(to,from)
// CHECK-NEXT: acc.serial dataOperands(%[[MAP]] :
// CHECK-NEXT: fir.load %[[MAP]]
// CHECK: }
// CHECK-NEXT: return
func.func @entry_and_exit(%level: !real) {
  %0 = acc.copyin varPtr(%level : !real) -> !real {dataClause = #acc<data_clause acc_copy>, name = "level"}
  acc.serial dataOperands(%0 : !real) {
    %1 = fir.load %0 : !real
    acc.yield
  }
  acc.copyout accPtr(%0 : !real) to varPtr(%level : !real) {dataClause = #acc<data_clause acc_copy>} loc("tide.f90":30:7)
  return
}

// An exit on the entry's own line says nothing new. Each way out of a procedure has an exit op.
// CHECK-LABEL: func.func @several_exits
// CHECK: %[[MAP:.*]] = acc.map_info {{.*}} elementSize(8) descKind(none) mapFlags(from)
// CHECK-NOT: acc.copyout
// CHECK-COUNT-2: acc.declare_exit token(%{{.*}}) dataOperands(%[[MAP]] :
// CHECK-NOT: acc.copyout
func.func @several_exits(%x: !real, %early: i1) {
  %0 = acc.create varPtr(%x : !real) dataClause(acc_copyout) -> !real loc("tide.f90":2:1)
  %token = acc.declare_enter dataOperands(%0 : !real)
  cf.cond_br %early, ^first, ^second
^first:
  acc.declare_exit token(%token) dataOperands(%0 : !real)
  acc.copyout accPtr(%0 : !real) to varPtr(%x : !real) loc("tide.f90":2:1)
  return
^second:
  acc.declare_exit token(%token) dataOperands(%0 : !real)
  acc.copyout accPtr(%0 : !real) to varPtr(%x : !real) loc("tide.f90":2:1)
  return
}

// CHECK-LABEL: func.func @sibling_comes_first
// CHECK: name("out") {{.*}} mapFlags(from)
// CHECK: name("scratch") {{.*}} mapFlags(from)
// CHECK: name("other") {{.*}} mapFlags(none)
func.func @sibling_comes_first(%x: !real, %y: !real) {
  %0 = acc.create varPtr(%x : !real) dataClause(acc_copyout) name("out") -> !real
  %1 = acc.create varPtr(%x : !real) name("scratch") -> !real
  %2 = acc.create varPtr(%y : !real) name("other") -> !real
  acc.kernels dataOperands(%0, %1, %2 : !real, !real, !real) {
    acc.terminator
  }
  acc.copyout accPtr(%0 : !real) to varPtr(%x : !real)
  acc.delete accPtr(%1 : !real) dataClause(acc_create)
  acc.delete accPtr(%2 : !real) dataClause(acc_create)
  return
}

// CHECK-LABEL: func.func @directives
// CHECK: %[[IN:.*]] = acc.map_info {{.*}} mapFlags(init_zero)
// CHECK-NEXT: acc.enter_data dataOperands(%[[IN]] :
// CHECK: %[[SELF:.*]] = acc.map_info {{.*}} mapFlags(from,if_present)
// CHECK-NEXT: acc.update dataOperands(%[[SELF]] :
// CHECK: %[[OUT:.*]] = acc.map_info {{.*}} mapFlags(delete)
// CHECK-NEXT: acc.exit_data dataOperands(%[[OUT]] :
// CHECK: %[[RAW:.*]] = acc.map_info {{.*}} mapFlags(devptr)
// CHECK: %[[MAYBE:.*]] = acc.map_info {{.*}} mapFlags(no_create)
// CHECK-NEXT: acc.data dataOperands(%[[RAW]], %[[MAYBE]] :
func.func @directives(%x: !real) {
  %0 = acc.create varPtr(%x : !real) -> !real {modifiers = #acc<data_clause_modifier zero>}
  acc.enter_data dataOperands(%0 : !real)
  %1 = acc.getdeviceptr varPtr(%x : !real) dataClause(acc_update_self) -> !real
  acc.update dataOperands(%1 : !real) ifPresent
  acc.update_host accPtr(%1 : !real) to varPtr(%x : !real) dataClause(acc_update_self)
  %2 = acc.getdeviceptr varPtr(%x : !real) dataClause(acc_delete) -> !real
  acc.exit_data dataOperands(%2 : !real) finalize
  acc.delete accPtr(%2 : !real)
  %3 = acc.deviceptr varPtr(%x : !real) -> !real
  %4 = acc.nocreate varPtr(%x : !real) name("") -> !real
  acc.data dataOperands(%3, %4 : !real, !real) {
    acc.terminator
  }
  acc.delete accPtr(%4 : !real) dataClause(acc_no_create)
  return
}

// CHECK-LABEL: func.func @resident_in_a_kernel
// CHECK: %[[DECLARED:.*]] = acc.map_info {{.*}} exitLoc({{.*}} mapFlags(device_resident)
// CHECK-NEXT: %[[FOUND:.*]] = acc.map_info {{.*}} name("table") descKind(none) mapFlags(present)
// CHECK-NEXT: acc.declare_enter dataOperands(%[[DECLARED]] :
// CHECK-NEXT: acc.kernel_environment dataOperands(%[[FOUND]] :
// CHECK-NEXT: fir.load %[[FOUND]]
// CHECK: acc.declare_exit dataOperands(%[[DECLARED]] :
func.func @resident_in_a_kernel(%x: !real) {
  %0 = acc.declare_device_resident varPtr(%x : !real) name("table") -> !real
  acc.declare_enter dataOperands(%0 : !real)
  acc.kernel_environment dataOperands(%0 : !real) {
    %1 = fir.load %0 : !real
  }
  acc.declare_exit dataOperands(%0 : !real)
  acc.delete accPtr(%0 : !real) dataClause(acc_declare_device_resident)
  return
}

// CHECK-LABEL: func.func @managed
// CHECK: name("declared") {{.*}} mapFlags(to,managed_devptr)
// CHECK: name("converted") {{.*}} mapFlags(to,managed_devptr)
// CHECK: name("marked") {{.*}} mapFlags(to,managed_devptr)
// CHECK: name("pinned") {{.*}} mapFlags(to)
func.func @managed(%x: !real) {
  %0 = fir.declare %x {data_attr = #cuf.cuda<managed>, uniq_name = "m"} : (!real) -> !real
  %1 = acc.copyin varPtr(%0 : !real) name("declared") -> !real
  %2 = fir.convert %0 : (!real) -> !fir.ptr<f64>
  %3 = acc.copyin varPtr(%2 : !fir.ptr<f64>) name("converted") -> !fir.ptr<f64>
  %4 = fir.alloca f64 {cuf.data_attr = #cuf.cuda<managed>}
  %5 = acc.copyin varPtr(%4 : !real) name("marked") -> !real
  %6 = fir.declare %x {data_attr = #cuf.cuda<pinned>, uniq_name = "p"} : (!real) -> !real
  %7 = acc.copyin varPtr(%6 : !real) name("pinned") -> !real
  return
}

// CHECK-LABEL: func.func @clause_of_a_clause
// CHECK: %[[OUTER:.*]] = acc.map_info varPtr(%arg0 :
// CHECK: acc.map_info varPtr(%[[OUTER]] : {{.*}} mapFlags(present)
func.func @clause_of_a_clause(%x: !real) {
  %0 = acc.copyin varPtr(%x : !real) -> !real
  %1 = acc.present varPtr(%0 : !real) -> !real
  return
}
