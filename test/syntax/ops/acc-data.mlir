// RUN: %python %root/test/syntax/roundtrip.py %s
// Recipes, bounds, and the ops of data clauses.

module {
  acc.private.recipe @own : !fir.ref<i32> init {
  ^bb0(%arg0: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  }
  acc.private.recipe @own_destroyed : !fir.ref<i32> attributes {note} init {
  ^bb0(%arg0: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  } destroy {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    acc.terminator
  }
  acc.firstprivate.recipe @copied : !fir.ref<i32> init {
  ^bb0(%arg0: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  } copy {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    acc.terminator
  }
  acc.firstprivate.recipe @copied_destroyed : !fir.ref<i32> attributes {note} init {
  ^bb0(%arg0: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  } copy {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    acc.terminator {note}
  } destroy {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    acc.terminator
  }
  acc.reduction.recipe @sum : !fir.ref<i32> reduction_operator <add> init {
  ^bb0(%arg0: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  } combiner {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  }
  acc.reduction.recipe @"any of" : !fir.ref<i32> attributes {note} reduction_operator <lor> init {
  ^bb0(%arg0: !fir.ref<i32>):
    acc.yield {note} %arg0 : !fir.ref<i32>
  } combiner {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    acc.yield %arg0 : !fir.ref<i32>
  } destroy {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    acc.terminator
  }
  func.func @bounds(%arg0: index, %arg1: i32) {
    %0 = acc.bounds extent(%arg0 : index)
    %1 = acc.bounds lowerbound(%arg0 : index) upperbound(%arg1 : i32) extent(%arg0 : index) stride(%arg1 : i32) startIdx(%arg0 : index) {note, strideInBytes = true}
    %2 = acc.get_lowerbound %1 : (!acc.data_bounds_ty) -> index
    %3 = acc.get_upperbound %1 : (!acc.data_bounds_ty) -> index
    %4 = acc.get_stride %1 : (!acc.data_bounds_ty) -> index
    %5 = acc.get_extent %1 {note} : (!acc.data_bounds_ty) -> index
    return
  }
  func.func @variables(%arg0: !fir.box<!fir.array<?xf32>>, %arg1: !fir.heap<i8>, %arg2: memref<?x3xcomplex<f32>, strided<[?, 1]>>, %arg3: memref<*xf32>, %arg4: !llvm.ptr, %arg5: !fir.llvm_ptr<i8>, %arg6: memref<index>) {
    %0 = acc.copyin var(%arg0 : !fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
    %1 = acc.copyin varPtr(%arg1 : !fir.heap<i8>) -> !fir.heap<i8>
    %2 = acc.copyin varPtr(%arg1 : !fir.heap<i8>) varType(i16) -> !fir.heap<i8>
    %3 = acc.copyin varPtr(%arg2 : memref<?x3xcomplex<f32>, strided<[?, 1]>>) -> memref<?x3xcomplex<f32>, strided<[?, 1]>>
    %4 = acc.copyin varPtr(%arg3 : memref<*xf32>) -> memref<*xf32>
    %5 = acc.copyin varPtr(%arg4 : !llvm.ptr) varType(!llvm.array<2 x i8>) -> !llvm.ptr
    %6 = acc.copyin varPtr(%arg5 : !fir.llvm_ptr<i8>) -> !fir.llvm_ptr<i8>
    %7 = acc.copyin varPtr(%arg6 : memref<index>) -> memref<index>
    acc.copyout accVar(%0 : !fir.box<!fir.array<?xf32>>) to var(%arg0 : !fir.box<!fir.array<?xf32>>)
    acc.copyout accPtr(%5 : !llvm.ptr) to varPtr(%arg4 : !llvm.ptr) varType(!llvm.array<2 x i8>)
    acc.delete accVar(%0 : !fir.box<!fir.array<?xf32>>)
    return
  }
  func.func @entries(%arg0: !fir.ref<i32>, %arg1: !fir.ref<!fir.ptr<i32>>, %arg2: !acc.data_bounds_ty, %arg3: i32) {
    %0 = acc.copyin varPtr(%arg0 : !fir.ref<i32>) varPtrPtr(%arg1 : !fir.ref<!fir.ptr<i32>>) bounds(%arg2, %arg2) async(%arg3 : i32) -> !fir.ref<i32> {dataClause = #acc<data_clause acc_copy>, implicit = true, modifiers = #acc<data_clause_modifier always,capture>, name = "x", note, structured = false}
    %1 = acc.create varPtr(%arg0 : !fir.ref<i32>) async -> !fir.ref<i32> {modifiers = #acc<data_clause_modifier zero>}
    %2 = acc.present varPtr(%arg0 : !fir.ref<i32>) async(%arg3 : i32 [#acc.device_type<nvidia>], %arg3 : i32) -> !fir.ref<i32>
    %3 = acc.nocreate varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %4 = acc.attach varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %5 = acc.deviceptr varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %6 = acc.getdeviceptr varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %7 = acc.update_device varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %8 = acc.use_device varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %9 = acc.declare_device_resident varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %10 = acc.declare_link varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %11 = acc.cache varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32> {modifiers = #acc<data_clause_modifier readonly>}
    %12 = acc.private varPtr(%arg0 : !fir.ref<i32>) recipe(@own) -> !fir.ref<i32>
    %13 = acc.firstprivate varPtr(%arg0 : !fir.ref<i32>) bounds(%arg2) recipe(@copied) -> !fir.ref<i32> {name = "x"}
    %14 = acc.firstprivate_map varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    %15 = acc.reduction varPtr(%arg0 : !fir.ref<i32>) recipe(@"any of") -> !fir.ref<i32>
    return
  }
  func.func @exits(%arg0: !fir.ref<i32>, %arg1: !acc.data_bounds_ty, %arg2: i32) {
    %0 = acc.getdeviceptr varPtr(%arg0 : !fir.ref<i32>) -> !fir.ref<i32>
    acc.copyout accPtr(%0 : !fir.ref<i32>) bounds(%arg1) async(%arg2 : i32) to varPtr(%arg0 : !fir.ref<i32>) {dataClause = #acc<data_clause acc_copy>, implicit = true, modifiers = #acc<data_clause_modifier alwaysout>, name = "x", note, structured = false}
    acc.update_host accPtr(%0 : !fir.ref<i32>) async to varPtr(%arg0 : !fir.ref<i32>)
    acc.delete accPtr(%0 : !fir.ref<i32>) bounds(%arg1) async(%arg2 : i32 [#acc.device_type<radeon>]) {dataClause = #acc<data_clause acc_create>, name = "x"}
    acc.detach accPtr(%0 : !fir.ref<i32>) async
    acc.detach accPtr(%0 : !fir.ref<i32>)
    return
  }
}
