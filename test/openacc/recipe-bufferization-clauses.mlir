// RUN: fir-opt-py --fir-acc-recipe-bufferization %s | FileCheck %s
// RUN: fir-opt-py --fir-acc-recipe-bufferization --remarks-filter=. --verify-diagnostics %s

!box = !fir.box<i32>

// expected-remark@+1 {{recipe 'r'}}
acc.private.recipe @r : !box init {
^bb0(%original: !box):
  acc.yield %original : !box
}
// expected-remark@+1 {{recipe 'f'}}
acc.firstprivate.recipe @f : !box init {
^bb0(%original: !box):
  acc.yield %original : !box
} copy {
^bb0(%from: !box, %to: !box):
  acc.terminator
}

// CHECK-LABEL: @next_to_variable
// CHECK-NEXT:  %[[X:.*]] = fir.declare
// CHECK-NEXT:  %[[SLOT:.*]] = fir.alloca !fir.box<i32>
// CHECK-NEXT:  fir.store %[[X]] to %[[SLOT]]
// CHECK-NEXT:  fir.call @between
// CHECK-NEXT:  %[[P:.*]] = acc.firstprivate varPtr(%[[SLOT]] : !fir.ref<!fir.box<i32>>)
// CHECK-NEXT:  acc.serial firstprivate(%[[P]] : !fir.ref<!fir.box<i32>>)
// CHECK-NEXT:  %[[BOX:.*]] = fir.load %[[P]]
// CHECK-NEXT:  fir.call @use(%[[BOX]])
func.func @next_to_variable(%b: !box) {
  %x = fir.declare %b {uniq_name = "_QFsEx"} : (!box) -> !box
  fir.call @between() : () -> ()
  // expected-remark@+1 {{the descriptor of 'x' is placed in memory}}
  %p = acc.firstprivate var(%x : !box) recipe(@f) -> !box
  acc.serial firstprivate(%p : !box) {
    fir.call @use(%p) : (!box) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: @shared_clause_and_kernels
// CHECK-NEXT:  fir.alloca
// CHECK-NEXT:  fir.store %arg0
// CHECK-NEXT:  %[[P:.*]] = acc.private varPtr
// CHECK-NEXT:  acc.kernels private(%[[P]] : !fir.ref<!fir.box<i32>>)
// CHECK:       acc.parallel private(%[[P]] : !fir.ref<!fir.box<i32>>)
func.func @shared_clause_and_kernels(%b: !box {fir.bindc_name = "b"}) {
  // expected-remark@+1 {{the descriptor of 'b'}}
  %p = acc.private var(%b : !box) recipe(@r) -> !box
  acc.kernels private(%p : !box) {
    acc.terminator
  }
  acc.parallel private(%p : !box) {
    acc.yield
  }
  return
}

// CHECK-LABEL: @unused_clause
// CHECK:       acc.private varPtr(%{{.*}} : !fir.ref<!fir.box<i32>>)
func.func @unused_clause(%b: !box) {
  // expected-remark@+1 {{the descriptor of 'named'}}
  %p = acc.private var(%b : !box) recipe(@r) -> !box {name = "named"}
  return
}

// CHECK-LABEL: @mapped_descriptor
// CHECK-NEXT:  %[[MAPPED:.*]] = acc.copyin
// CHECK-NEXT:  acc.parallel
// CHECK-NEXT:  %[[SLOT:.*]] = fir.alloca
// CHECK-NEXT:  fir.store %[[MAPPED]] to %[[SLOT]]
// CHECK-NEXT:  fir.if
// CHECK-NEXT:  acc.private varPtr(%[[SLOT]]
func.func @mapped_descriptor(%b: !box, %flag: i1, %n: i32) {
  %mapped = acc.copyin var(%b : !box) -> !box
  acc.parallel dataOperands(%mapped : !box) {
    fir.if %flag {
      // expected-remark@+1 {{is placed in memory}}
      %p = acc.private var(%mapped : !box) recipe(@r) -> !box
      acc.loop private(%p : !box) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
        acc.yield
      } attributes {seq = [#acc.device_type<none>]}
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @mapped_inside
// CHECK-NEXT:  acc.parallel
// CHECK-NEXT:  acc.copyin
// CHECK-NEXT:  fir.alloca
func.func @mapped_inside(%b: !box) {
  acc.parallel {
    %mapped = acc.copyin var(%b : !box) -> !box
    // expected-remark@+1 {{is placed in memory}}
    %p = acc.private var(%mapped : !box) recipe(@r) -> !box
    acc.yield
  }
  return
}

// CHECK-LABEL: @already_an_address
// CHECK-NEXT:  acc.private varPtr(%arg0
func.func @already_an_address(%a: !fir.ref<!box> {fir.bindc_name = "a"}) {
  // expected-remark@+1 {{'a' is left alone: it is not a descriptor}}
  %p = acc.private varPtr(%a : !fir.ref<!box>) recipe(@r) -> !fir.ref<!box>
  acc.parallel private(%p : !fir.ref<!box>) {
    acc.yield
  }
  return
}

// CHECK-LABEL: @same_name
// CHECK:       func.func @f
// CHECK-NEXT:  acc.private varPtr(%arg0 : !fir.ref<i32>)
module @same_name {
  acc.private.recipe @r : !fir.ref<i32> init {
  ^bb0(%original: !fir.ref<i32>):
    acc.yield %original : !fir.ref<i32>
  }
  func.func @f(%a: !fir.ref<i32>) {
    %p = acc.private varPtr(%a : !fir.ref<i32>) recipe(@r) -> !fir.ref<i32>
    acc.parallel private(%p : !fir.ref<i32>) {
      acc.yield
    }
    return
  }
}
