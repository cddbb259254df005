// RUN: fir-opt-py --lower-nontemporal --remarks-filter=. --verify-diagnostics %s | FileCheck %s

!row = !fir.ref<!fir.array<8xf32>>
!heap = !fir.box<!fir.heap<!fir.array<?xf32>>>

// CHECK-LABEL: func @elements(
// CHECK:      omp.loop_nest
// CHECK:      %[[OTHER:.*]] = fir.load %{{[0-9]+}} : !fir.ref<f32>
// CHECK:      fir.store %[[OTHER]] to %{{.*}} {nontemporal}
// CHECK:      fir.load %{{.*}} {nontemporal}
func.func @elements(%a: !row {fir.bindc_name = "a"}, %b: !row, %unused: !row {fir.bindc_name = "unused"}, %n: index) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  // expected-remark@+2 {{accesses to 'a' marked: 2}}
  // expected-remark@+1 {{no load or store of 'unused' was found}}
  omp.simd nontemporal(%a, %unused : !row, !row) {
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      %0 = fir.array_coor %b(%shape) %i : (!row, !fir.shape<1>, index) -> !fir.ref<f32>
      %1 = fir.load %0 : !fir.ref<f32>
      %2 = fir.array_coor %a(%shape) %i : (!row, !fir.shape<1>, index) -> !fir.ref<f32>
      fir.store %1 to %2 : !fir.ref<f32>
      %3 = fir.load %2 : !fir.ref<f32>
      omp.yield
    }
  }
  return
}

// The data is marked, and the descriptor is not.
// CHECK-LABEL: func @allocatable(
// CHECK:      fir.load %arg0 :
// CHECK:      fir.load %{{.*}} {nontemporal} : !fir.ref<f32>
func.func @allocatable(%a: !fir.ref<!heap>, %n: index) {
  // expected-remark@+1 {{marked: 1}}
  omp.simd nontemporal(%a : !fir.ref<!heap>) {
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      %box = fir.load %a : !fir.ref<!heap>
      %0 = fir.array_coor %box %i : (!heap, index) -> !fir.ref<f32>
      %1 = fir.load %0 : !fir.ref<f32>
      omp.yield
    }
  }
  return
}

// CHECK-LABEL: func @no_clause(
// CHECK-NOT:  nontemporal
func.func @no_clause(%a: !fir.ref<f32>, %n: index) {
  omp.simd {
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      %0 = fir.load %a : !fir.ref<f32>
      omp.yield
    }
  }
  return
}
