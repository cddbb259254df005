// RUN: fir-opt-py --omp-frontend-pipeline %s | FileCheck %s

!row = !fir.ref<!fir.array<4xf32>>
!box = !fir.box<!fir.heap<!fir.array<?xf32>>>
!any = !fir.ref<!fir.box<none>>

fir.global @grid {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (enter), automap = true>} : !box

// CHECK-LABEL: func @reallocate(
// CHECK:       %[[OLD:.*]] = fir.convert {{.*}} -> i64
// CHECK-NEXT:  hlfir.assign
// CHECK:       arith.cmpi ne, %{{.*}}, %[[OLD]]
// CHECK:       %[[BYTE:.*]] = fir.convert %[[OLD]]
// CHECK-NEXT:  omp.map.info var_ptr(%[[BYTE]] {{.*}} map_clauses(delete)
// CHECK-NEXT:  omp.target_exit_data
// CHECK:       omp.target_enter_data
// CHECK:       fir.call @grow
// CHECK:       omp.target_enter_data
// CHECK:       fir.call @_FortranAMoveAlloc
// CHECK:       omp.target_enter_data
func.func @reallocate(%row: !row, %other: !any) {
  %grid = fir.address_of(@grid) : !fir.ref<!box>
  hlfir.assign %row to %grid realloc : !row, !fir.ref<!box>
  fir.call @grow(%grid) : (!fir.ref<!box>) -> ()
  %any = fir.convert %grid : (!fir.ref<!box>) -> !any
  fir.call @_FortranAMoveAlloc(%other, %any) : (!any, !any) -> ()
  return
}
