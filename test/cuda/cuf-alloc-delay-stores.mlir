// RUN: fir-opt-py --cuf-alloc-delay %s | FileCheck %s
// RUN: fir-opt-py --cuf-alloc-delay --remarks-filter=. --verify-diagnostics %s

!box = !fir.box<!fir.heap<f32>>
!ref = !fir.ref<!box>

// CHECK-LABEL: @escaping_address
// CHECK-NEXT:  cuf.alloc
// CHECK-NEXT:  fir.store
func.func @escaping_address(%slot: !fir.llvm_ptr<!ref>) {
  // expected-remark@+1 {{'fir.store' uses its address without a fir.declare}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  fir.store %0 to %slot : !fir.llvm_ptr<!ref>
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  fir.call @read_slot(%slot) : (!fir.llvm_ptr<!ref>) -> ()
  fir.call @use(%a) : (!ref) -> ()
  return
}

// The second store comes first in the text.
// CHECK-LABEL: @several_stores_and_declares
// CHECK:       fir.call @set_device
// CHECK-NEXT:  cuf.alloc
// CHECK-NEXT:  fir.store %arg0
// CHECK-NEXT:  fir.store %arg1
// CHECK-NEXT:  fir.declare {{.*}}"a"
// CHECK-NEXT:  %[[B:.*]] = fir.declare {{.*}}"b"
// CHECK-NEXT:  fir.call @use(%[[B]])
func.func @several_stores_and_declares(%first: !box, %second: !box) {
  // expected-remark@+1 {{is delayed}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  %b = fir.declare %0 {uniq_name = "b"} : (!ref) -> !ref
  cf.br ^one
^two:
  fir.store %second to %0 : !ref
  fir.call @set_device() : () -> ()
  fir.call @use(%b) : (!ref) -> ()
  fir.call @use(%a) : (!ref) -> ()
  return
^one:
  fir.store %first to %0 : !ref
  cf.br ^two
}

// CHECK-LABEL: @later_store
// CHECK:       fir.call @use
// CHECK-NEXT:  fir.store
func.func @later_store(%value: !box) {
  // expected-remark@+1 {{it is not always initialised before its first use}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  fir.call @use(%a) : (!ref) -> ()
  fir.store %value to %0 : !ref
  return
}

// CHECK-LABEL: @conditional_store
// CHECK:       fir.if
// CHECK-NEXT:  fir.store
func.func @conditional_store(%flag: i1, %value: !box) {
  // expected-remark@+1 {{it is not always initialised before its first use}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  fir.if %flag {
    fir.store %value to %0 : !ref
  }
  fir.call @use(%a) : (!ref) -> ()
  return
}
