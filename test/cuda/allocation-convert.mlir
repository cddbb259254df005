// RUN: fir-opt-py --cuf-allocation-convert %s | FileCheck %s
// RUN: fir-opt-py --cuf-convert %s | FileCheck %s
// RUN: fir-opt-py --cuf-convert=allocation-conversion=false %s | FileCheck %s --check-prefix=KEPT
// RUN: fir-opt-py --cuf-allocation-convert --remarks-filter=. %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// KEPT-NOT: fir.call
// REMARK:   remark: 'cuf.alloc' became a call of @_FortranACUFMemAlloc
// REMARK:   remark: allocated on the stack, since this is device code

!box = !fir.box<!fir.heap<!fir.array<?xf32>>>
!ref = !fir.ref<!box>
!pointer = !fir.ref<!fir.box<!fir.ptr<f32>>>
!pair = !fir.type<pair{a:f64,b:i8}>
module attributes {dlti.dl_spec = #dlti.dl_spec<f64 = dense<64> : vector<2xi64>>} {
  // CHECK-LABEL: @scalar
  // CHECK-NEXT: %[[FILE:.*]] = fir.address_of(@_QQclX612E63756600)
  // CHECK:      %[[SIZE:.*]] = arith.constant 16 : index
  // CHECK-NEXT: %[[LINE:.*]] = arith.constant 7 : i32
  // CHECK-NEXT: %[[MANAGED:.*]] = arith.constant 1 : i32
  // CHECK-NEXT: %[[BYTES:.*]] = fir.convert %[[SIZE]]
  // CHECK-NEXT: %[[NAME:.*]] = fir.convert %[[FILE]]
  // CHECK-NEXT: CUFMemAlloc(%[[BYTES]], %[[MANAGED]], %[[NAME]], %[[LINE]]) {cuf.data_attr = #cuf.cuda<managed>}
  // CHECK:      fir.zero_bits !fir.ref<none>
  // CHECK:      CUFMemFree
  func.func @scalar() {
    %0 = cuf.alloc !pair {data_attr = #cuf.cuda<managed>} -> !fir.ref<!pair> loc("a.cuf":7:1)
    cuf.free %0 : !fir.ref<!pair> {data_attr = #cuf.cuda<managed>} loc(unknown)
    return
  }

  // CHECK-LABEL: @constant_extents
  // CHECK:      %[[WIDTH:.*]] = arith.constant 8 : index
  // CHECK-NEXT: %[[FIXED:.*]] = arith.constant 3 : index
  // CHECK-NEXT: %[[OPEN:.*]] = arith.muli %arg0, %arg1
  // CHECK-NEXT: %[[COUNT:.*]] = arith.muli %[[OPEN]], %[[FIXED]]
  // CHECK-NEXT: arith.muli %[[COUNT]], %[[WIDTH]]
  func.func @constant_extents(%n: index, %m: index) {
    %0 = cuf.alloc !fir.array<?x3x?xf64>, %n, %m : index, index {data_attr = #cuf.cuda<device>} -> !fir.ref<!fir.array<?x3x?xf64>>
    return
  }

  // CHECK-LABEL: @strings
  // CHECK:      %[[WIDTH:.*]] = arith.constant 10 : index
  // CHECK-NEXT: %[[COUNT:.*]] = arith.constant 3 : index
  // CHECK-NEXT: arith.muli %[[COUNT]], %[[WIDTH]]
  // CHECK:      %[[WIDTH:.*]] = arith.constant 4 : index
  // CHECK-NEXT: %[[LENGTH:.*]] = fir.convert %arg0
  // CHECK-NEXT: arith.muli %[[LENGTH]], %[[WIDTH]]
  func.func @strings(%length: i32) {
    %0 = cuf.alloc !fir.array<3x!fir.char<1,10>> {data_attr = #cuf.cuda<device>} -> !fir.ref<!fir.array<3x!fir.char<1,10>>>
    %1 = cuf.alloc !fir.char<4,?>(%length : i32) {data_attr = #cuf.cuda<device>} -> !fir.ref<!fir.char<4,?>>
    return
  }

  // CHECK-LABEL: @descriptor
  // CHECK: arith.constant 48 : index
  // CHECK: CUFAllocDescriptor({{.*}}) {cuf.data_attr = #cuf.cuda<device>}
  // CHECK: CUFFreeDescriptor({{.*}}) {cuf.data_attr = #cuf.cuda<device>}
  func.func @descriptor() {
    %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
    cuf.free %0 : !ref {data_attr = #cuf.cuda<device>}
    return
  }

  // CHECK-LABEL: @on_the_device
  // CHECK-NEXT: fir.alloca f32 {bindc_name = "x", cuf.data_attr = #cuf.cuda<device>}
  // CHECK-NEXT: return
  func.func @on_the_device() attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
    %0 = cuf.alloc f32 {bindc_name = "x", data_attr = #cuf.cuda<device>} -> !fir.ref<f32>
    cuf.free %0 : !fir.ref<f32> {data_attr = #cuf.cuda<device>}
    return
  }

  // CHECK-LABEL: @allocate
  // CHECK: %[[STAT:.*]] = fir.call @_FortranACUFAllocatableAllocate(%{{.*}}, %arg2, %{{.*}}, %true, %arg3, %{{.*}}, %true_{{.*}})
  // CHECK: CUFAllocatableAllocateSync(%{{.*}}, %arg4, %false{{.*}}, %false_{{.*}})
  // CHECK: CUFPointerAllocateSourceSync(%{{.*}}, %arg3, %{{.*}}, %true_{{.*}})
  // CHECK: return %[[STAT]]
  func.func @allocate(%a: !ref, %p: !pointer, %stream: !fir.ref<i64>, %other: !fir.box<none>, %pinned: !fir.ref<i1>) -> i32 {
    %0 = cuf.allocate %a : !ref errmsg(%other : !fir.box<none>) stream(%stream : !fir.ref<i64>) {data_attr = #cuf.cuda<device>, hasStat} -> i32
    %1 = cuf.allocate %a : !ref pinned(%pinned : !fir.ref<i1>) {data_attr = #cuf.cuda<pinned>, hasDoubleDescriptor} -> i32
    %2 = cuf.allocate %p : !pointer source(%other : !fir.box<none>) {data_attr = #cuf.cuda<device>, device_source, hasDoubleDescriptor, pointer} -> i32
    return %0 : i32
  }

  // CHECK-LABEL: @deallocate
  // CHECK: @_FortranAAllocatableDeallocate
  // CHECK: @_FortranACUFAllocatableDeallocate
  // CHECK: @_FortranAPointerDeallocate
  // CHECK-NOT: Sync
  // CHECK: @_FortranAPointerDeallocate
  // CHECK: @_FortranACUFSyncGlobalDescriptor
  // CHECK: return
  func.func @deallocate(%a: !ref, %p: !pointer) {
    %0 = cuf.deallocate %a : !ref {data_attr = #cuf.cuda<device>} -> i32
    %1 = cuf.deallocate %a : !ref {data_attr = #cuf.cuda<device>, hasDoubleDescriptor} -> i32
    %2 = cuf.deallocate %p : !pointer {data_attr = #cuf.cuda<device>, pointer} -> i32
    %3 = cuf.deallocate %p : !pointer {data_attr = #cuf.cuda<device>, hasDoubleDescriptor, pointer} -> i32
    return
  }
}

// CHECK: fir.global linkonce @_QQclX612E63756600 constant
// CHECK: func.func private @_FortranACUFMemAlloc(i64, i32, !fir.ref<i8>, i32) -> !fir.llvm_ptr<i8> attributes {fir.runtime}
