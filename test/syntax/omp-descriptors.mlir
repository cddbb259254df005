// For a dummy argument that has a descriptor, Flang 22 prints the type of its data.
// RUN: fir-opt-py --mlir-print-op-generic %s | FileCheck %s
// RUN: fir-opt-py %s | FileCheck %s --check-prefix=CUSTOM

!cell = !fir.type<cell{v:f32}>
!reals = !fir.array<?xf32>

func.func @f(%a: !fir.ref<!reals>, %c: !fir.ref<!cell>, %u: !fir.ref<none>, %r: !fir.ref<!fir.array<*:f32>>) {
  %0 = omp.map.info var_ptr(%a : !fir.ref<!reals>, f32) map_clauses(to) capture(ByRef) -> !fir.ref<!reals>
  %1 = omp.map.info var_ptr(%c : !fir.ref<!cell>, !cell) map_clauses(to) capture(ByRef) -> !fir.ref<!cell>
  %2 = omp.map.info var_ptr(%u : !fir.ref<none>, none) map_clauses(to) capture(ByRef) -> !fir.ref<none>
  %3 = omp.map.info var_ptr(%r : !fir.ref<!fir.array<*:f32>>, f32) map_clauses(to) capture(ByRef) -> !fir.ref<!fir.array<*:f32>>

  // CHECK:      "omp.target"
  // CHECK-NEXT: ^bb0(%{{.*}}: !fir.box<!fir.array<?xf32>>, %{{.*}}: !fir.class<!fir.type<cell{v:f32}>>, %{{.*}}: !fir.class<none>):
  // CUSTOM: has_device_addr({{.*}} : !fir.ref<!fir.array<?xf32>>) map_entries({{.*}}, !fir.ref<none>)
  omp.target has_device_addr(%0 -> %x : !fir.ref<!reals>) map_entries(%1 -> %y, %2 -> %z : !fir.ref<!cell>, !fir.ref<none>) {
    %4 = fir.box_rank %x : (!fir.box<!reals>) -> i32
    %5 = fir.box_rank %y : (!fir.class<!cell>) -> i32
    %6 = fir.box_rank %z : (!fir.class<none>) -> i32
    omp.terminator
  }

  // An argument that is used as an address, or not at all, keeps its type.
  // CHECK:      "omp.target_data"
  // CHECK-NEXT: ^bb0(%{{.*}}: !fir.box<!fir.array<*:f32>>, %{{.*}}: !fir.ref<!fir.array<?xf32>>, %{{.*}}: !fir.ref<none>):
  omp.target_data use_device_addr(%3 -> %x, %0 -> %y, %2 -> %z : !fir.ref<!fir.array<*:f32>>, !fir.ref<!reals>, !fir.ref<none>) {
    %4 = fir.box_rank %x : (!fir.box<!fir.array<*:f32>>) -> i32
    %5 = fir.convert %y : (!fir.ref<!reals>) -> i64
    omp.terminator
  }
  return
}
