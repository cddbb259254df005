// RUN: fir-opt-py --acc-fir-map-info-prep %s | FileCheck %s

!info = !fir.type<info{name:i64,sizeinbytes:i64}>
!cell = !fir.type<_QMgridTcell{id:i32,faces:!fir.box<!fir.heap<!fir.array<?xi32>>>}>
!kinded = !fir.type<_QFrunB1TnodeK8KN1{next:!fir.box<!fir.ptr<f64>>}>
!stranger = !fir.type<_QMgridTstranger{p:!fir.box<!fir.ptr<f64>>}>

fir.global @_QMgridE.dt.cell constant : !info
fir.global @"_QFrunB1EXdtXnodeX8X-1" constant : !info

// CHECK-LABEL: func.func @static
// CHECK: size(%c48_i64 : i64) elementSize(8) name("matrix")
// CHECK: size(%c0_i64 : i64) elementSize(0) name("empty")
// CHECK: size(%c16_i64 : i64) elementSize(16) name("tuple")
// CHECK: size(%c32_i64 : i64) elementSize(16) name("extended")
!matrix = !fir.ref<!fir.array<2x3xcomplex<f32>>>
!tuple = !fir.ref<tuple<!fir.ref<i8>, !fir.ref<!cell>>>
func.func @static(%a: !matrix, %b: !fir.ref<!fir.type<bare>>, %c: !tuple, %d: !fir.ref<!fir.array<2xf80>>) {
  %0 = acc.copyin varPtr(%a : !matrix) name("matrix") -> !matrix
  %1 = acc.copyin varPtr(%b : !fir.ref<!fir.type<bare>>) name("empty") -> !fir.ref<!fir.type<bare>>
  %2 = acc.copyin varPtr(%c : !tuple) name("tuple") -> !tuple
  %3 = acc.copyin varPtr(%d : !fir.ref<!fir.array<2xf80>>) name("extended") -> !fir.ref<!fir.array<2xf80>>
  return
}

// CHECK-LABEL: func.func @from_type_descriptors
// CHECK-NEXT: fir.type_desc !fir.type<_QMgridTcell
// CHECK-NEXT: %[[INFO:.*]] = fir.address_of(@_QMgridE.dt.cell)
// CHECK: %[[FIELD:.*]] = fir.coordinate_of %[[INFO]], sizeinbytes
// CHECK-NEXT: %[[ONE:.*]] = fir.load %[[FIELD]]
// CHECK-NEXT: acc.map_info {{.*}} size(%[[ONE]] : i64) descKind(none)
// CHECK: fir.address_of(@"_QFrunB1EXdtXnodeX8X-1")
// CHECK: %[[EACH:.*]] = fir.load
// CHECK: %[[ALL:.*]] = arith.muli %[[EACH]], %c15_i64
// CHECK-NEXT: acc.map_info {{.*}} size(%[[ALL]] : i64) descKind(none)
func.func @from_type_descriptors(%a: !fir.ref<!cell>, %b: !fir.ref<!fir.array<5x3x!kinded>>) {
  %0 = acc.copyin varPtr(%a : !fir.ref<!cell>) -> !fir.ref<!cell>
  %1 = acc.copyin varPtr(%b : !fir.ref<!fir.array<5x3x!kinded>>) -> !fir.ref<!fir.array<5x3x!kinded>>
  return
}

// CHECK-LABEL: func.func @unknown
// CHECK-NOT: fir.type_desc
// CHECK: size(%c-1_i64 : i64) name("no descriptor")
// CHECK: size(%c-1_i64{{.*}} : i64) name("length")
// CHECK: size(%c-1_i64{{.*}} : i64) elementSize(4) name("explicit")
// CHECK: size(%c0_i64 : i64) elementSize(4) name("implicit")
!open = !fir.ref<!fir.array<?xf32>>
func.func @unknown(%a: !fir.ref<!stranger>, %b: !fir.ref<!fir.char<1,?>>, %c: !open) {
  %0 = acc.copyin varPtr(%a : !fir.ref<!stranger>) name("no descriptor") -> !fir.ref<!stranger>
  %1 = acc.copyin varPtr(%b : !fir.ref<!fir.char<1,?>>) name("length") -> !fir.ref<!fir.char<1,?>>
  %2 = acc.present varPtr(%c : !open) name("explicit") -> !open
  %3 = acc.present varPtr(%c : !open) implicit(true) name("implicit") -> !open
  return
}

// CHECK-LABEL: func.func @sections
// CHECK-NEXT: %[[TEN:.*]] = arith.constant 10 : index
// CHECK-NEXT: %[[B:.*]] = acc.bounds extent(%arg0 : index) sourceExtent(%[[TEN]] : index)
// CHECK: bounds(%[[B]]) size(%c0_i64 : i64) elementSize(4) name("copied") descKind(openacc)
// CHECK: bounds(%[[B]]) size(%c40_i64 : i64) elementSize(4) name("private") descKind(openacc) mapFlags(to,private)
// CHECK: bounds(%[[B]]) size(%c0_i64{{.*}} : i64) elementSize(56) name("cells") descKind(openacc)
!ten = !fir.ref<!fir.array<10xf32>>
!cells = !fir.ref<!fir.array<10x!cell>>
func.func @sections(%n: index, %a: !ten, %cells: !cells) {
  %b = acc.bounds extent(%n : index)
  %0 = acc.copyin varPtr(%a : !ten) bounds(%b) name("copied") -> !ten
  %1 = acc.firstprivate_map varPtr(%a : !ten) bounds(%b) name("private") -> !ten
  %2 = acc.copyin varPtr(%cells : !cells) bounds(%b) name("cells") -> !cells
  return
}

// CHECK-LABEL: func.func @shared_bounds
// CHECK-DAG: %[[ROWS:.*]] = acc.bounds extent(%arg0 : index) sourceExtent(%c2 : index)
// CHECK-DAG: %[[COLUMNS:.*]] = acc.bounds extent(%arg0 : index) sourceExtent(%c3 : index)
// CHECK-DAG: %[[OPEN:.*]] = acc.bounds extent(%arg0 : index){{$}}
// CHECK-DAG: %[[CACHED:.*]] = acc.bounds extent(%arg0 : index) sourceExtent(%c10 : index)
// CHECK: bounds(%[[ROWS]], %[[COLUMNS]]) {{.*}} name("matrix")
// CHECK: bounds(%[[OPEN]]) {{.*}} name("open")
// CHECK: acc.cache {{.*}} bounds(%[[CACHED]])
func.func @shared_bounds(%n: index, %a: !matrix, %open: !open, %ten: !ten) {
  %b = acc.bounds extent(%n : index)
  %0 = acc.copyin varPtr(%a : !matrix) bounds(%b, %b) name("matrix") -> !matrix
  %1 = acc.copyin varPtr(%open : !open) bounds(%b) name("open") -> !open
  %2 = acc.cache varPtr(%ten : !ten) bounds(%b) -> !ten
  return
}

// A private descriptor of data with no fixed size has the size of the descriptor.
// CHECK-LABEL: func.func @private_descriptor
// CHECK: size(%c48_i64 : i64) elementSize(4) descKind(cfi) mapFlags(to,private)
func.func @private_descriptor(%a: !fir.box<!fir.array<?xf32>>) {
  %0 = acc.firstprivate_map var(%a : !fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
  return
}

// CHECK-LABEL: func.func @privatized
// CHECK-NEXT: %[[TILE:.*]] = acc.privatize
// CHECK: %[[MAP:.*]] = acc.map_info varPtr(%[[TILE]] : {{.*}} size(%c24_i64 : i64) elementSize(2) descKind(none) mapFlags(private,worker_private)
// CHECK-NEXT: acc.unwrap_private %[[MAP]]
// CHECK: size(%c8_i64 : i64) elementSize(8) descKind(none) mapFlags(private)
// CHECK: %[[EACH:.*]] = fir.load
// CHECK: %[[THREE:.*]] = arith.muli %[[EACH]], %c3_i64
// CHECK-NEXT: %[[N:.*]] = arith.index_cast %arg0 : index to i64
// CHECK-NEXT: %[[ALL:.*]] = arith.muli %[[THREE]], %[[N]]
// CHECK-NEXT: acc.map_info {{.*}} size(%[[ALL]] : i64) descKind(none) mapFlags(private,gang_private)
func.func @privatized(%n: index) {
  %0 = acc.privatize par_dims(#acc<par_dims[thread_y]>) : () -> !acc.private_type<memref<3x4xi16>>
  %1 = acc.unwrap_private %0 : !acc.private_type<memref<3x4xi16>> to memref<3x4xi16>
  %2 = acc.privatize : () -> !acc.private_type<!fir.ref<f64>>
  %3 = acc.privatize(%n) par_dims(#acc<par_dims[block_z]>) : (index) -> !acc.private_type<!fir.ref<!fir.array<?x3x!cell>>>
  return
}
