// RUN: fir-opt-py --acc-fir-map-info-prep %s | FileCheck %s

// A clause takes on the copy-back of another one only if their sections can overlap.
// CHECK-LABEL: func.func @sections
// CHECK: name("below") {{.*}}mapFlags(to)
// CHECK: name("touching") {{.*}}mapFlags(to,from)
// CHECK: name("above") {{.*}}mapFlags(to)
// CHECK: name("by extent") {{.*}}mapFlags(to,from)
// CHECK: name("unrelated") {{.*}}mapFlags(to,from)
// CHECK: name("opaque") {{.*}}mapFlags(to,from)
// CHECK: name("whole") {{.*}}mapFlags(to,from)
!array = !fir.ref<!fir.array<?xf32>>
func.func @sections(%a: !array, %narrow: i32, %n: index, %opaque: !acc.data_bounds_ty) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : i32
  %k = fir.convert %narrow : (i32) -> index
  %k1 = arith.addi %k, %c1 : index
  %sum = arith.addi %narrow, %c2 : i32
  %k2 = fir.convert %sum : (i32) -> index
  %out = acc.bounds lowerbound(%k1 : index) extent(%c1 : index)
  %b0 = acc.bounds upperbound(%k : index)
  %b1 = acc.bounds upperbound(%k1 : index)
  %b2 = acc.bounds lowerbound(%k2 : index) upperbound(%n : index)
  %b3 = acc.bounds extent(%k2 : index)
  %b4 = acc.bounds upperbound(%n : index)
  %0 = acc.copyin varPtr(%a : !array) bounds(%b0) name("below") -> !array
  %1 = acc.copyin varPtr(%a : !array) bounds(%b1) name("touching") -> !array
  %2 = acc.copyin varPtr(%a : !array) bounds(%b2) name("above") -> !array
  %3 = acc.copyin varPtr(%a : !array) bounds(%b3) name("by extent") -> !array
  %4 = acc.copyin varPtr(%a : !array) bounds(%b4) name("unrelated") -> !array
  %5 = acc.copyin varPtr(%a : !array) bounds(%opaque) name("opaque") -> !array
  %6 = acc.copyin varPtr(%a : !array) name("whole") -> !array
  %7 = acc.create varPtr(%a : !array) bounds(%out) dataClause(acc_copyout) -> !array
  acc.data dataOperands(%0, %1, %2, %3, %4, %5, %6, %7 : !array, !array, !array, !array, !array, !array, !array, !array) {
    acc.terminator
  }
  acc.delete accPtr(%0 : !array) dataClause(acc_copyin)
  acc.delete accPtr(%1 : !array) dataClause(acc_copyin)
  acc.delete accPtr(%2 : !array) dataClause(acc_copyin)
  acc.delete accPtr(%3 : !array) dataClause(acc_copyin)
  acc.delete accPtr(%4 : !array) dataClause(acc_copyin)
  acc.delete accPtr(%5 : !array) dataClause(acc_copyin)
  acc.delete accPtr(%6 : !array) dataClause(acc_copyin)
  acc.copyout accPtr(%7 : !array) to varPtr(%a : !array)
  return
}

// CHECK-LABEL: func.func @attach_and_detach
// CHECK: mapFlags(ptr_and_obj,attach)
// CHECK: mapFlags(ptr_and_obj,attach)
// CHECK: mapFlags(delete,ptr_and_obj,detach)
!slot = !fir.ref<!fir.box<!fir.ptr<f32>>>
func.func @attach_and_detach(%p: !slot) {
  %old = acc.map_info varPtr(%p : !slot) descKind(cfi) mapFlags(ptr_and_obj,attach) -> !slot
  %0 = acc.attach varPtr(%p : !slot) -> !slot
  acc.data dataOperands(%old, %0 : !slot, !slot) {
    acc.terminator
  }
  acc.detach accPtr(%0 : !slot) dataClause(acc_attach)
  %1 = acc.getdeviceptr varPtr(%p : !slot) dataClause(acc_detach) structured(false) -> !slot
  acc.exit_data dataOperands(%1 : !slot) attributes {finalize}
  acc.detach accPtr(%1 : !slot) structured(false)
  return
}

// Two loads of `k` give the same number, unless something may have written to it in between.
// CHECK-LABEL: func.func @loaded_twice
// CHECK: name("before the call") {{.*}}mapFlags(to,from)
// CHECK: name("after the call") {{.*}}mapFlags(to)
func.func @loaded_twice(%a: !array, %k: !fir.ref<index>) {
  %c1 = arith.constant 1 : index
  %k0 = fir.load %k : !fir.ref<index>
  %b0 = acc.bounds upperbound(%k0 : index)
  %0 = acc.copyin varPtr(%a : !array) bounds(%b0) name("before the call") -> !array
  fir.call @may_write() : () -> ()
  %k1 = fir.load %k : !fir.ref<index>
  %b1 = acc.bounds upperbound(%k1 : index)
  %1 = acc.copyin varPtr(%a : !array) bounds(%b1) name("after the call") -> !array
  %k2 = fir.load %k : !fir.ref<index>
  %next = arith.addi %k2, %c1 : index
  %b2 = acc.bounds lowerbound(%next : index) extent(%c1 : index)
  %2 = acc.create varPtr(%a : !array) bounds(%b2) dataClause(acc_copyout) -> !array
  acc.data dataOperands(%0, %1, %2 : !array, !array, !array) {
    acc.terminator
  }
  acc.delete accPtr(%0 : !array) dataClause(acc_copyin)
  acc.delete accPtr(%1 : !array) dataClause(acc_copyin)
  acc.copyout accPtr(%2 : !array) to varPtr(%a : !array)
  return
}
