// RUN: fir-opt-py --cuf-convert %s | FileCheck %s

!open = !fir.ref<!fir.array<?x?xf32>>
!four = !fir.ref<!fir.array<4xf32>>
!box = !fir.box<!fir.array<?xf32>>
!heap = !fir.box<!fir.heap<!fir.array<?xf32>>>
!pair = !fir.type<pair{a:f64,b:i8}>
#in = #cuf.cuda_transfer<host_device>
#out = #cuf.cuda_transfer<device_host>
#within = #cuf.cuda_transfer<device_device>

// CHECK-LABEL: @bytes
// CHECK:      %[[MODE:.*]] = arith.constant 1 : i32
// CHECK-NEXT: %[[N:.*]] = fir.convert %arg2
// CHECK-NEXT: %[[M:.*]] = fir.convert %arg3
// CHECK-NEXT: %[[COUNT:.*]] = arith.muli %[[N]], %[[M]]
// CHECK-NEXT: %[[WIDTH:.*]] = arith.constant 4 : i64
// CHECK-NEXT: %[[BYTES:.*]] = arith.muli %[[COUNT]], %[[WIDTH]]
// CHECK:      %[[TO:.*]] = fir.convert %arg1
// CHECK-NEXT: %[[FROM:.*]] = fir.convert %arg0
// CHECK:      CUFDataTransferPtrPtr(%[[TO]], %[[FROM]], %[[BYTES]], %[[MODE]],
func.func @bytes(%a: !open, %b: !open, %n: index, %m: index, %first: index) {
  %shape = fir.shape_shift %first, %n, %first, %m : (index, index, index, index) -> !fir.shapeshift<2>
  cuf.data_transfer %a to %b, %shape : !fir.shapeshift<2> {transfer_kind = #out} : !open, !open
  return
}

// CHECK-LABEL: @extents_from_the_source
// CHECK:      %[[COUNT:.*]] = arith.constant 4 : i64
// CHECK:      arith.muli %[[COUNT]]
func.func @extents_from_the_source(%a: !four, %b: !fir.ref<!fir.array<?xf32>>) {
  cuf.data_transfer %a to %b {transfer_kind = #within} : !four, !fir.ref<!fir.array<?xf32>>
  return
}

// CHECK-LABEL: @logical_constant
// CHECK-NEXT: %[[SLOT:.*]] = fir.alloca !fir.logical<4>
// CHECK:      %[[VALUE:.*]] = fir.convert %false
// CHECK-NEXT: fir.store %[[VALUE]] to %[[SLOT]]
// CHECK:      CUFDataTransferPtrPtr(%{{.*}}, %c4_i64,
func.func @logical_constant(%flag: !fir.ref<!fir.logical<4>>) {
  %false = arith.constant false
  cuf.data_transfer %false to %flag {transfer_kind = #in} : i1, !fir.ref<!fir.logical<4>>
  return
}

// CHECK-LABEL: @fill
// CHECK:      fir.store %cst
// CHECK:      fir.embox %arg0 :
// CHECK:      CUFDataTransferCstDesc
// CHECK:      %[[LOADED:.*]] = fir.load %arg2
// CHECK-NEXT: fir.convert %[[LOADED]] : (i32) -> f32
// CHECK:      CUFDataTransferCstDesc
func.func @fill(%a: !four, %b: !fir.ref<!heap>, %i: !fir.ref<i32>) {
  %zero = arith.constant 0.0 : f32
  cuf.data_transfer %zero to %a {transfer_kind = #in} : f32, !four
  cuf.data_transfer %i to %b {transfer_kind = #in} : !fir.ref<i32>, !fir.ref<!heap>
  return
}

// CHECK-LABEL: @fill_with_record
// CHECK:      fir.embox %arg1(%{{.*}})
// CHECK-NEXT: fir.store
// CHECK-NEXT: fir.embox %arg0 :
// CHECK:      CUFDataTransferDescDescNoRealloc
func.func @fill_with_record(%x: !fir.ref<!pair>, %a: !fir.ref<!fir.array<?x!pair>>, %n: index) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  cuf.data_transfer %x to %a, %shape : !fir.shape<1> {transfer_kind = #in} : !fir.ref<!pair>, !fir.ref<!fir.array<?x!pair>>
  return
}

// CHECK-LABEL: @descriptors
// CHECK:      fir.store %arg0 to %[[SLOT:.*]] :
// CHECK:      %[[TO:.*]] = fir.convert %arg1
// CHECK-NEXT: %[[FROM:.*]] = fir.convert %[[SLOT]]
// CHECK:      CUFDataTransferDescDesc(%[[TO]], %[[FROM]],
// CHECK:      fir.convert %arg1
// CHECK:      CUFDataTransferDescDescNoRealloc
// CHECK:      CUFDataTransferGlobalDescDesc
func.func @descriptors(%box: !box, %local: !fir.ref<!heap>, %a: !four) {
  cuf.data_transfer %box to %local {transfer_kind = #in} : !box, !fir.ref<!heap>
  %0 = fir.load %local : !fir.ref<!heap>
  cuf.data_transfer %0 to %a {transfer_kind = #out} : !heap, !four
  %1 = fir.address_of(@cache) : !fir.ref<!heap>
  %cache = fir.declare %1 {uniq_name = "cache"} : (!fir.ref<!heap>) -> !fir.ref<!heap>
  cuf.data_transfer %a to %cache {transfer_kind = #in} : !four, !fir.ref<!heap>
  return
}

// CHECK-LABEL: @strings
// CHECK:      fir.address_of(@_QQclX2020202020)
// CHECK:      CUFDataTransferPtrPtr(%{{.*}}, %c5_i64,
// CHECK:      CUFDataTransferPtrPtr(%{{.*}}, %c2_i64,
// CHECK:      fir.store %{{.*}} to %arg1
// CHECK:      CUFDataTransferPtrPtr(%{{.*}}, %c2_i64
// CHECK:      CUFDataTransferPtrPtr(%{{.*}}, %c2_i64
// CHECK:      fir.embox %{{.*}} typeparams %arg3
// CHECK:      CUFDataTransferDescDescNoRealloc
func.func @strings(%short: !fir.ref<!fir.char<1,2>>, %long: !fir.ref<!fir.char<1,5>>, %any: !fir.ref<!fir.char<1,?>>, %n: index) {
  cuf.data_transfer %short to %long {transfer_kind = #in} : !fir.ref<!fir.char<1,2>>, !fir.ref<!fir.char<1,5>>
  cuf.data_transfer %short to %long {transfer_kind = #out} : !fir.ref<!fir.char<1,2>>, !fir.ref<!fir.char<1,5>>
  cuf.data_transfer %long to %short {transfer_kind = #in} : !fir.ref<!fir.char<1,5>>, !fir.ref<!fir.char<1,2>>
  %0 = fir.declare %any typeparams %n {uniq_name = "any"} : (!fir.ref<!fir.char<1,?>>, index) -> !fir.ref<!fir.char<1,?>>
  cuf.data_transfer %long to %0 {transfer_kind = #in} : !fir.ref<!fir.char<1,5>>, !fir.ref<!fir.char<1,?>>
  return
}

// A temporary is outside loops, and each thread has its own.
// CHECK-LABEL: @temporaries
// CHECK-NEXT: omp.parallel
// CHECK-NEXT:   fir.alloca !fir.box<!fir.array<?xf32>> {pinned}
// CHECK-NEXT:   fir.do_loop
// CHECK:      fir.do_concurrent {
// CHECK-NEXT:   fir.alloca !fir.box
func.func @temporaries(%box: !box, %local: !fir.ref<!heap>, %n: index) {
  omp.parallel {
    fir.do_loop %i = %n to %n step %n {
      cuf.data_transfer %box to %local {transfer_kind = #in} : !box, !fir.ref<!heap>
    }
    omp.terminator
  }
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      cuf.data_transfer %box to %local {transfer_kind = #in} : !box, !fir.ref<!heap>
    }
  }
  return
}

// The host can load from managed memory.
// CHECK-LABEL: @managed
// CHECK:      CUFGetDeviceAddress
// CHECK:      %[[COUNT:.*]] = fir.declare
// CHECK-NEXT: fir.load %[[COUNT]]
fir.global @count {data_attr = #cuf.cuda<managed>} : i32
func.func @managed() -> i32 {
  %0 = fir.address_of(@count) : !fir.ref<i32>
  %count = fir.declare %0 {uniq_name = "count"} : (!fir.ref<i32>) -> !fir.ref<i32>
  %1 = fir.load %count : !fir.ref<i32>
  return %1 : i32
}

// CHECK-LABEL: @volatile
// CHECK: fir.volatile_cast %arg0
func.func @volatile(%a: !fir.ref<f32, volatile>, %b: !fir.ref<f32>) {
  cuf.data_transfer %a to %b {transfer_kind = #in} : !fir.ref<f32, volatile>, !fir.ref<f32>
  return
}

// The temporary stays in a region that cannot use values from outside.
// CHECK-LABEL: func @in_compute_region(
// CHECK-NEXT:  acc.compute_region
// CHECK-NEXT:  fir.alloca
func.func @in_compute_region(%a: !fir.ref<!fir.array<4xf32>>) {
  acc.compute_region ins(%b = %a) : (!fir.ref<!fir.array<4xf32>>) {
    %one = arith.constant 1.0 : f32
    cuf.data_transfer %one to %b {transfer_kind = #cuf.cuda_transfer<host_device>} : f32, !fir.ref<!fir.array<4xf32>>
    acc.yield
  } {origin = "acc.parallel"}
  return
}
