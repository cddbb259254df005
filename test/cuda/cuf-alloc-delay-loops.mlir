// RUN: fir-opt-py --cuf-alloc-delay %s | FileCheck %s
// RUN: fir-opt-py --cuf-alloc-delay --remarks-filter=. --verify-diagnostics %s

!box = !fir.box<!fir.heap<f32>>
!ref = !fir.ref<!box>

// CHECK-LABEL: @nested_loops
// CHECK:       fir.call @set_device
// CHECK-NEXT:  cuf.alloc
// CHECK-NEXT:  fir.declare
// CHECK-NEXT:  cf.br
func.func @nested_loops(%flag: i1) {
  // expected-remark@+1 {{is delayed until the loop that first uses it}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  cf.br ^before
^before:
  fir.call @set_device() : () -> ()
  cf.br ^outer
^outer:
  cf.cond_br %flag, ^inner, ^exit
^inner:
  fir.call @use(%a) : (!ref) -> ()
  cf.cond_br %flag, ^inner, ^outer
^exit:
  return
}

// Neither block of this loop dominates the other.
// CHECK-LABEL: @irreducible
// CHECK-NEXT:  fir.call @set_device
// CHECK-NEXT:  cuf.alloc
func.func @irreducible(%flag: i1) {
  // expected-remark@+1 {{is delayed until the loop that first uses it}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  fir.call @set_device() : () -> ()
  cf.cond_br %flag, ^left, ^right
^left:
  fir.call @use(%a) : (!ref) -> ()
  cf.br ^right
^right:
  cf.br ^left
}

// CHECK-LABEL: @after_loop
// CHECK:       ^bb2:
// CHECK-NEXT:  cuf.alloc
func.func @after_loop(%flag: i1) {
  // expected-remark@+1 {{is delayed until its first use}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  cf.br ^loop
^loop:
  cf.cond_br %flag, ^loop, ^exit
^exit:
  fir.call @use(%a) : (!ref) -> ()
  return
}

// CHECK-LABEL: @unreachable_use
// CHECK:       ^bb1:
// CHECK-NEXT:  cuf.alloc
func.func @unreachable_use() {
  // expected-remark@+1 {{is delayed until its first use}}
  %0 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %a = fir.declare %0 {uniq_name = "a"} : (!ref) -> !ref
  // expected-remark@+1 {{is not delayed: it is only used in unreachable code}}
  %1 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %b = fir.declare %1 {uniq_name = "b"} : (!ref) -> !ref
  // expected-remark@+1 {{is not delayed: it is only used in unreachable code}}
  %2 = cuf.alloc !box {data_attr = #cuf.cuda<device>} -> !ref
  %c = fir.declare %2 {uniq_name = "c"} : (!ref) -> !ref
  cf.br ^live
^live:
  fir.call @use(%a) : (!ref) -> ()
  return
^dead:
  fir.call @use(%a, %b, %c) : (!ref, !ref, !ref) -> ()
  cf.br ^dead
^also_dead:
  fir.call @use(%c) : (!ref) -> ()
  return
}
