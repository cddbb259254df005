// RUN: fir-opt-py --cuf-alloc-delay %s | FileCheck %s
// RUN: fir-opt-py --cuf-alloc-delay --remarks-filter=. --verify-diagnostics %s

!box = !fir.box<!fir.heap<f32>>
!ref = !fir.ref<!box>
!slot = !fir.llvm_ptr<!ref>
!host = !fir.ref<tuple<!ref, !ref>>

// CHECK-LABEL: @captured
// CHECK:       fir.call @set_device
// CHECK-NEXT:  cuf.alloc
// CHECK-NEXT:  %[[A:.*]] = fir.declare
// CHECK-NEXT:  fir.store %[[A]]
// CHECK-NEXT:  fir.call @internal
func.func @captured(%other: !ref) {
  %host = fir.alloca tuple<!ref, !ref>
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  // expected-remark@+1 {{is delayed}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  %first = fir.coordinate_of %host, %c0 : (!host, i32) -> !slot
  fir.store %a to %first : !slot
  %second = fir.coordinate_of %host, %c1 : (!host, i32) -> !slot
  fir.store %other to %second : !slot
  // As for an optional dummy argument. It does not concern the first slot.
  fir.store %other to %second : !slot
  fir.call @set_device() : () -> ()
  fir.call @internal(%host) : (!host) -> ()
  return
}

// The load is the use, not the fir.coordinate_of that it shares with the store.
// CHECK-LABEL: @slot_read
// CHECK:       fir.call @set_device
// CHECK-NEXT:  cuf.alloc
// CHECK-NEXT:  fir.declare
// CHECK-NEXT:  fir.store
// CHECK-NEXT:  fir.load
func.func @slot_read() {
  %host = fir.alloca tuple<!ref, !ref>
  %c0 = arith.constant 0 : i32
  %slot = fir.coordinate_of %host, %c0 : (!host, i32) -> !slot
  // expected-remark@+1 {{is delayed}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  fir.store %a to %slot : !slot
  fir.call @set_device() : () -> ()
  %1 = fir.load %slot : !slot
  return
}

// CHECK-LABEL: @slot_stored_twice
// CHECK:       %[[A:.*]] = fir.declare
// CHECK-NEXT:  fir.store %[[A]]
// CHECK-NEXT:  fir.store %arg0
func.func @slot_stored_twice(%other: !ref) {
  // expected-remark@+1 {{is delayed}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  %host = fir.alloca tuple<!ref, !ref>
  %c0 = arith.constant 0 : i32
  %slot = fir.coordinate_of %host, %c0 : (!host, i32) -> !slot
  fir.store %a to %slot : !slot
  fir.store %other to %slot : !slot
  fir.call @internal(%host) : (!host) -> ()
  return
}

// The callee may know this tuple by another way.
// CHECK-LABEL: @foreign_tuple
// CHECK:       fir.store
// CHECK-NEXT:  fir.call @anything
func.func @foreign_tuple(%host: !host) {
  // expected-remark@+1 {{is delayed}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  %c0 = arith.constant 0 : i32
  %slot = fir.coordinate_of %host, %c0 : (!host, i32) -> !slot
  fir.store %a to %slot : !slot
  fir.call @anything() : () -> ()
  fir.call @use(%a) : (!ref) -> ()
  return
}

// CHECK-LABEL: @late_capture
// CHECK:       fir.if
// CHECK-NEXT:  fir.store
func.func @late_capture(%flag: i1) {
  %host = fir.alloca tuple<!ref, !ref>
  %c0 = arith.constant 0 : i32
  %slot = fir.coordinate_of %host, %c0 : (!host, i32) -> !slot
  // expected-remark@+1 {{its host-association tuple can be read before it is filled}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  fir.if %flag {
    fir.store %a to %slot : !slot
  }
  fir.call @internal(%host) : (!host) -> ()
  return
}

// CHECK-LABEL: @slot_after_use
// CHECK-NEXT:  cuf.alloc
func.func @slot_after_use() {
  // expected-remark@+1 {{setting it up needs a value that is computed after its first use}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  %host = fir.alloca tuple<!ref, !ref>
  %c0 = arith.constant 0 : i32
  fir.call @use(%a) : (!ref) -> ()
  %slot = fir.coordinate_of %host, %c0 : (!host, i32) -> !slot
  fir.store %a to %slot : !slot
  return
}

// CHECK-LABEL: @two_in_one_tuple
// CHECK:       fir.call @set_device
// CHECK:       cuf.alloc {{.*}}"_QFEa"
// CHECK:       cuf.alloc {{.*}}"_QFEb"
// CHECK:       fir.call @internal
func.func @two_in_one_tuple() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  // expected-remark@below {{'a' is delayed}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>, uniq_name = "_QFEa"} -> !ref
  %a = fir.declare %0 {uniq_name = "_QFEa"} : (!ref) -> !ref
  // expected-remark@below {{'b' is delayed}}
  %1 = cuf.alloc !box {data_attr = #cuf.cuda<device>, uniq_name = "_QFEb"} -> !ref
  %b = fir.declare %1 {uniq_name = "_QFEb"} : (!ref) -> !ref
  %host = fir.alloca tuple<!ref, !ref>
  %first = fir.coordinate_of %host, %zero : (!host, i32) -> !slot
  fir.store %a to %first : !slot
  %second = fir.coordinate_of %host, %one : (!host, i32) -> !slot
  fir.store %b to %second : !slot
  fir.call @set_device() : () -> ()
  fir.call @internal(%host) : (!host) -> ()
  return
}
