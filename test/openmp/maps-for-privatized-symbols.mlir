// RUN: fir-opt-py --omp-maps-for-privatized-symbols --split-input-file --remarks-filter=. \
// RUN:   --verify-diagnostics %s | FileCheck %s

!names = !fir.box<!fir.heap<!fir.array<?x!fir.char<4,?>>>>

omp.private {type = private} @fresh : i32
omp.private {type = firstprivate} @small : i32 copy {
^bb0(%from: !fir.ref<i32>, %to: !fir.ref<i32>):
  omp.yield(%to : !fir.ref<i32>)
}
omp.private {type = firstprivate} @wide : complex<f64> copy {
^bb0(%from: !fir.ref<complex<f64>>, %to: !fir.ref<complex<f64>>):
  omp.yield(%to : !fir.ref<complex<f64>>)
}
omp.private {type = private} @molded : !names init {
^bb0(%mold: !fir.ref<!names>, %copy: !fir.ref<!names>):
  %0 = fir.load %mold : !fir.ref<!names>
  omp.yield(%copy : !fir.ref<!names>)
}
omp.private {type = private} @text : !fir.boxchar<1> init {
^bb0(%mold: !fir.boxchar<1>, %copy: !fir.boxchar<1>):
  omp.yield(%mold : !fir.boxchar<1>)
}

// CHECK-LABEL: func @scalars(
// CHECK: %[[OLD:.*]] = omp.map.info
// CHECK: %[[SMALL:.*]] = omp.map.info {{.*}} i32) map_clauses(to) capture(ByCopy)
// CHECK: %[[WIDE:.*]] = omp.map.info {{.*}} complex<f64>) map_clauses(to) capture(ByRef)
// CHECK: omp.target map_entries(%[[OLD]] -> %{{.*}}, %[[SMALL]] -> %{{.*}}, %[[WIDE]] ->
// CHECK-SAME: private(@fresh %{{[^[]*}}, @small {{.*}} [map_idx=1], @wide {{.*}} [map_idx=2]
func.func @scalars(%a: !fir.ref<i32>, %b: !fir.ref<i32> {fir.bindc_name = "b"}, %z: !fir.ref<complex<f64>> {fir.bindc_name = "z"}) {
  %old = omp.map.info var_ptr(%a : !fir.ref<i32>, i32) map_clauses(to) capture(ByRef) -> !fir.ref<i32>
  // expected-remark@+2 {{mapped 'b' for its privatizer}}
  // expected-remark@+1 {{mapped 'z' for its privatizer}}
  omp.target map_entries(%old -> %0 : !fir.ref<i32>) private(@fresh %a -> %1, @small %b -> %2, @wide %z -> %3 : !fir.ref<i32>, !fir.ref<i32>, !fir.ref<complex<f64>>) {
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @descriptors(
// CHECK-NEXT: %[[SLOT:.*]] = fir.alloca !fir.boxchar<1>
// CHECK: %[[EXTENTS:.*]] = omp.map.bounds {{.*}}stride_in_bytes = true
// CHECK: omp.map.info var_ptr(%arg0 {{.*}} map_clauses(tofrom) capture(ByRef) bounds(%[[EXTENTS]])
// CHECK: fir.store %arg1 to %[[SLOT]]
// CHECK: %[[LENGTH:.*]] = omp.map.bounds
// CHECK: omp.map.info var_ptr(%[[SLOT]] {{.*}} bounds(%[[LENGTH]])
func.func @descriptors(%names: !fir.ref<!names>, %text: !fir.boxchar<1>) {
  // expected-remark@+2 {{mapped}}
  // expected-remark@+1 {{mapped}}
  omp.target private(@molded %names -> %0, @text %text -> %1 : !fir.ref<!names>, !fir.boxchar<1>) {
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @mapped_already(
// CHECK-NEXT: omp.map.info
// CHECK-NEXT: omp.target
func.func @mapped_already(%a: !fir.ref<i32>) {
  %map = omp.map.info var_ptr(%a : !fir.ref<i32>, i32) map_clauses(to) capture(ByCopy) -> !fir.ref<i32>
  omp.target map_entries(%map -> %0 : !fir.ref<i32>) private(@small %a -> %1 [map_idx=0] : !fir.ref<i32>) {
    omp.terminator
  }
  return
}

// -----

omp.private {type = firstprivate} @by_value : i32 copy {
^bb0(%from: i32, %to: i32):
  omp.yield(%to : i32)
}
func.func @no_address(%a: i32) {
  // expected-error@+1 {{cannot map a private variable of type 'i32'}}
  omp.target private(@by_value %a -> %0 : i32) {
    omp.terminator
  }
  return
}

// -----

!text = !fir.ref<!fir.char<1,?>>
omp.private {type = firstprivate} @text : !fir.char<1,?> copy {
^bb0(%from: !text, %to: !text):
  omp.yield(%to : !text)
}

// CHECK-LABEL: func @unknown_size(
// CHECK-NEXT:  omp.map.info {{.*}} map_clauses(to) capture(ByRef) ->
func.func @unknown_size(%a: !text) {
  // expected-remark@+1 {{mapped}}
  omp.target private(@text %a -> %0 : !text) {
    omp.terminator
  }
  return
}

// -----

!list = !fir.box<!fir.heap<!fir.array<?xf32>>>
!table = !fir.type<table{size:i32,entries:!list,inner:!fir.type<inner{more:!list}>}>
omp.private {type = firstprivate} @table : !table copy {
^bb0(%from: !fir.ref<!table>, %to: !fir.ref<!table>):
  omp.yield(%to : !fir.ref<!table>)
}

// CHECK-LABEL: func @components(
// CHECK:       %[[ENTRIES:.*]] = omp.map.info {{.*}} map_clauses(to) capture(ByRef) bounds(
// CHECK:       %[[MORE:.*]] = omp.map.info {{.*}} map_clauses(to) capture(ByRef) bounds(
// CHECK-NEXT:  omp.map.info var_ptr(%arg0 {{.*}} members(%[[ENTRIES]], %[[MORE]] : [1], [2, 0] :
func.func @components(%a: !fir.ref<!table>) {
  // expected-remark@+1 {{mapped}}
  omp.target private(@table %a -> %0 : !fir.ref<!table>) {
    omp.terminator
  }
  return
}

// -----

!tables = !fir.array<2x!fir.type<table{entries:!fir.box<!fir.heap<f32>>}>>
omp.private {type = firstprivate} @tables : !tables copy {
^bb0(%from: !fir.ref<!tables>, %to: !fir.ref<!tables>):
  omp.yield(%to : !fir.ref<!tables>)
}
func.func @components_in_array(%a: !fir.ref<!tables> {fir.bindc_name = "a"}) {
  // expected-error@+1 {{cannot map 'a' for firstprivate: it has allocatable components inside an array}}
  omp.target private(@tables %a -> %0 : !fir.ref<!tables>) {
    omp.terminator
  }
  return
}
