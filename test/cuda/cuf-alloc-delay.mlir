// RUN: fir-opt-py --cuf-alloc-delay %s | FileCheck %s
// RUN: fir-opt-py --cuf-alloc-delay --remarks-filter=. --verify-diagnostics %s

!box = !fir.box<!fir.heap<f32>>
!ref = !fir.ref<!box>

func.func private @declaration()

// CHECK-LABEL: @first_use
// CHECK-NEXT:  fir.call @set_device
// CHECK-NEXT:  %[[RAW:.*]] = cuf.alloc
// CHECK-NEXT:  fir.store %arg0 to %[[RAW]]
// CHECK-NEXT:  fir.declare %[[RAW]]
// CHECK-NEXT:  fir.call @use
func.func @first_use(%empty: !box) {
  // expected-remark@+1 {{the descriptor of 'work' is delayed until its first use}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>, uniq_name = "_QMmFsEwork"} -> !ref
  fir.store %empty to %0 : !ref
  %a = fir.declare %0 {uniq_name = "_QMmFsEwork"} : (!ref) -> !ref
  fir.call @set_device() : () -> ()
  fir.call @use(%a) : (!ref) -> ()
  cuf.free %a : !ref {data_attr = #cuf.cuda<device>}
  return
}

// Two that share their first use keep their order, and stay outside the regions around it.
// CHECK-LABEL: @nested_use
// CHECK-NEXT:  fir.call @set_device
// CHECK-NEXT:  cuf.alloc !fir.class
// CHECK-NEXT:  fir.declare
// CHECK-NEXT:  cuf.alloc !fir.box
// CHECK-NEXT:  fir.declare
// CHECK-NEXT:  fir.do_loop
func.func @nested_use(%flag: i1, %n: index) {
  // expected-remark@+1 {{'a' is delayed}}
  %0 = cuf.alloc !fir.class<!fir.heap<none>> {bindc_name = "a", data_attr = #cuf.cuda<device>} -> !fir.ref<!fir.class<!fir.heap<none>>>
  %a = fir.declare %0 {uniq_name = "a"} : (!fir.ref<!fir.class<!fir.heap<none>>>) -> !fir.ref<!fir.class<!fir.heap<none>>>
  // expected-remark@+1 {{an unnamed variable is delayed}}
  %1 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %b = fir.declare %1 {uniq_name = "b"} : (!ref) -> !ref
  fir.call @set_device() : () -> ()
  fir.do_loop %i = %n to %n step %n {
    fir.if %flag {
      fir.call @use(%b, %a) : (!ref, !fir.ref<!fir.class<!fir.heap<none>>>) -> ()
    }
  }
  return
}

// CHECK-LABEL: @both_arms
// CHECK:       ^bb1:
// CHECK-NEXT:  fir.call @set_device
// CHECK-NEXT:  cuf.alloc
// CHECK-NEXT:  fir.declare
// CHECK-NEXT:  cf.cond_br
func.func @both_arms(%flag: i1) {
  // expected-remark@+1 {{is delayed}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  cf.br ^fork
^fork:
  fir.call @set_device() : () -> ()
  cf.cond_br %flag, ^left, ^right
^left:
  fir.call @use(%a) : (!ref) -> ()
  return
^right:
  fir.call @use(%a) : (!ref) -> ()
  return
}

// CHECK-LABEL: @no_descriptor
// CHECK-NEXT:  cuf.alloc f32
func.func @no_descriptor() {
  %0 = cuf.alloc f32 {data_attr = #cuf.cuda<device>} -> !fir.ref<f32>
  %a = fir.declare %0 {uniq_name = "a"} : (!fir.ref<f32>) -> !fir.ref<f32>
  fir.call @set_device() : () -> ()
  fir.call @use(%a) : (!fir.ref<f32>) -> ()
  return
}

// CHECK-LABEL:   @left_alone
// CHECK-COUNT-4: cuf.alloc
// CHECK:         fir.call @set_device
// CHECK-NEXT:    fir.undefined
func.func @left_alone() {
  // expected-remark@+1 {{is not delayed: it has no fir.declare}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  // expected-remark@+1 {{is not delayed: it is never used}}
  %1 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %b = fir.declare %1 {uniq_name = "b"} : (!ref) -> !ref
  // expected-remark@+1 {{is not delayed: 'fir.load' uses its address without a fir.declare}}
  %2 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %c = fir.declare %2 {uniq_name = "c"} : (!ref) -> !ref
  %3 = fir.load %2 : !ref
  // expected-remark@+1 {{is not delayed: it cannot be allocated any later}}
  %4 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %d = fir.declare %4 {uniq_name = "d"} : (!ref) -> !ref
  fir.call @use(%d) : (!ref) -> ()
  fir.call @set_device() : () -> ()
  %5 = fir.undefined i1
  fir.call @use(%c) : (!ref) -> ()
  return
}

// 'b' is directly before the first use already, and must not be overtaken.
// CHECK-LABEL: func.func @same_first_use
// CHECK-NEXT: fir.call @select_gpu
// CHECK-NEXT: cuf.alloc {{.*}}"a"
// CHECK-NEXT: fir.declare
// CHECK-NEXT: cuf.alloc {{.*}}"b"
func.func @same_first_use() {
  // expected-remark@+1 {{'a' is delayed}}
  %0 = cuf.alloc !box {bindc_name = "a", data_attr = #cuf.cuda<device>} -> !fir.ref<!box>
  %a = fir.declare %0 {uniq_name = "a"} : (!fir.ref<!box>) -> !fir.ref<!box>
  fir.call @select_gpu() : () -> ()
  // expected-remark@+1 {{cannot be allocated any later}}
  %1 = cuf.alloc !box {bindc_name = "b", data_attr = #cuf.cuda<device>} -> !fir.ref<!box>
  %b = fir.declare %1 {uniq_name = "b"} : (!fir.ref<!box>) -> !fir.ref<!box>
  fir.call @use_both(%b, %a) : (!fir.ref<!box>, !fir.ref<!box>) -> ()
  return
}
