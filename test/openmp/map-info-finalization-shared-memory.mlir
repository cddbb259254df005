// RUN: fir-opt-py --omp-map-info-finalization %s | FileCheck %s
// RUN: fir-opt-py --omp-map-info-finalization --syntax=main %s | FileCheck %s --check-prefix=MAIN

!c_ptr = !fir.type<_QM__fortran_builtinsT__builtin_c_ptr{__address:i64}>
!other = !fir.type<_QMotherT__builtin_c_ptr{bits:i64}>
!heap = !fir.box<!fir.heap<f32>>

// CHECK: %[[FIELD:.*]] = fir.coordinate_of %arg0, __address
// CHECK: %[[ADDRESS:.*]] = omp.map.info var_ptr(%[[FIELD]] {{.*}} map_clauses(close, to)
// CHECK: omp.map.info var_ptr(%arg0 {{.*}} map_clauses(close, to) capture(ByRef) members(%[[ADDRESS]] : [0]
// CHECK: omp.map.info var_ptr(%arg1 {{.*}} map_clauses(always, close, to) capture(ByRef) members(
// MAIN: var_ptr_ptr(%{{.*}} : !fir.llvm_ptr<!fir.ref<f32>>, f32)
module attributes {omp.requires = #omp<clause_requires unified_shared_memory>} {
  func.func @f(%p: !fir.ref<!c_ptr>, %a: !fir.ref<!heap>) {
    %0 = omp.map.info var_ptr(%p : !fir.ref<!c_ptr>, !c_ptr) map_clauses(to) capture(ByRef) -> !fir.ref<!c_ptr>
    %1 = omp.map.info var_ptr(%a : !fir.ref<!heap>, !heap) map_clauses(to) capture(ByRef) -> !fir.ref<!heap>
    omp.target_enter_data map_entries(%0, %1 : !fir.ref<!c_ptr>, !fir.ref<!heap>)
    return
  }

  // CHECK-LABEL: func @no_address(
  // CHECK-NEXT: omp.map.info {{.*}} map_clauses(to) capture(ByRef) ->
  func.func @no_address(%p: !fir.ref<!other>) {
    %0 = omp.map.info var_ptr(%p : !fir.ref<!other>, !other) map_clauses(to) capture(ByRef) -> !fir.ref<!other>
    omp.target_enter_data map_entries(%0 : !fir.ref<!other>)
    return
  }
}
