// RUN: fir-opt-py --omp-automap-to-target-data --remarks-filter=. --verify-diagnostics %s | FileCheck %s

!data = !fir.heap<!fir.array<?xf32>>
!box = !fir.box<!data>
!any = !fir.ref<!fir.box<none>>

fir.global @_QMmEgrid {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (enter), automap = true>} : !box
fir.global @on_host {omp.declare_target = #omp.declaretarget<device_type = (host), capture_clause = (enter), automap = true>} : !box
fir.global @manual {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (enter)>} : !box

// CHECK-LABEL: func @inline(
// CHECK: fir.store
// CHECK: %[[BOUNDS:.*]] = omp.map.bounds
// CHECK: %[[IN:.*]] = omp.map.info {{.*}} map_clauses(to) capture(ByCopy) bounds(%[[BOUNDS]]) {{.*}}"_QMmEgrid"
// CHECK-NEXT: omp.target_enter_data map_entries(%[[IN]]
// CHECK: %[[OUT:.*]] = omp.map.info {{.*}} map_clauses(delete)
// CHECK-NEXT: omp.target_exit_data map_entries(%[[OUT]]
// CHECK: fir.freemem
// CHECK-NOT: omp.
func.func @inline(%n: index, %other: !box) {
  %address = fir.address_of(@_QMmEgrid) : !fir.ref<!box>
  %grid:2 = hlfir.declare %address {uniq_name = "_QMmEgrid"} : (!fir.ref<!box>) -> (!fir.ref<!box>, !fir.ref<!box>)
  %memory = fir.allocmem !fir.array<?xf32>, %n
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %new = fir.embox %memory(%shape) : (!data, !fir.shape<1>) -> !box
  // expected-remark@+1 {{mapped 'grid' once it is allocated}}
  fir.store %new to %grid#0 : !fir.ref<!box>
  // expected-remark@+1 {{unmapped 'grid' before it is freed}}
  %old = fir.load %grid#0 : !fir.ref<!box>
  %freed = fir.box_addr %old : (!box) -> !data
  fir.freemem %freed : !data
  fir.store %other to %grid#0 : !fir.ref<!box>
  %read = fir.load %grid#0 : !fir.ref<!box>
  %host = fir.address_of(@on_host) : !fir.ref<!box>
  fir.store %new to %host : !fir.ref<!box>
  %manual = fir.address_of(@manual) : !fir.ref<!box>
  fir.store %new to %manual : !fir.ref<!box>
  return
}

// CHECK-LABEL: func @by_the_runtime(
// CHECK: fir.call @_FortranAAllocatableAllocateSource
// CHECK-NOT: fir.if
// CHECK: omp.target_enter_data
// CHECK: omp.target_exit_data
// CHECK-NEXT: fir.call @_FortranAAllocatableDeallocate
// CHECK: %[[STATUS:.*]] = fir.call @_FortranAAllocatableAllocate(
// CHECK: %[[OK:.*]] = arith.cmpi eq, %[[STATUS]], %c0_i32
// CHECK-NEXT: fir.if %[[OK]] {
// CHECK: omp.target_enter_data
// CHECK-NEXT: }
// CHECK-NOT: omp.
func.func @by_the_runtime(%other: !any) -> i32 {
  %grid = fir.address_of(@_QMmEgrid) : !fir.ref<!box>
  %any = fir.convert %grid : (!fir.ref<!box>) -> !any
  // expected-remark@+1 {{mapped 'grid'}}
  %0 = fir.call @_FortranAAllocatableAllocateSource(%any, %other) : (!any, !any) -> i32
  // expected-remark@+1 {{unmapped 'grid'}}
  %1 = fir.call @_FortranAAllocatableDeallocate(%any) : (!any) -> i32
  // expected-remark@+1 {{mapped 'grid'}}
  %status = fir.call @_FortranAAllocatableAllocate(%any) : (!any) -> i32
  %2 = fir.call @_FortranAAllocatableAllocateSource(%other, %any) : (!any, !any) -> i32
  return %status : i32
}
