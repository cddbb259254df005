// RUN: fir-opt-py --acc-declare-action-conversion %s | FileCheck %s

!box = !fir.box<!fir.heap<f32>>
!ref = !fir.ref<!box>
!untyped = !fir.ref<!fir.box<none>>

// CHECK: @one() attributes {acc.declare_action}
func.func private @one()
func.func private @two()
func.func private @three()
func.func private @four() -> i32
func.func private @typed(!ref)
// CHECK: @never_named(){{$}}
func.func private @never_named()

// CHECK-LABEL: @all_actions
// CHECK-NEXT:  fir.call @one()
// CHECK-NEXT:  fir.call @three()
// CHECK-NEXT:  fir.call @host
// CHECK-NEXT:  fir.call @four() : () -> i32
// CHECK-NEXT:  fir.call @two()
func.func @all_actions() {
  fir.call @host() {acc.declare_action = #acc.declare_action<preAlloc = @one, postAlloc = @two, preDealloc = @three, postDealloc = @four>} : () -> ()
  return
}

// CHECK-LABEL: @both_sides
// CHECK-NEXT:  fir.call @one()
// CHECK-NEXT:  fir.call @host
// CHECK-NEXT:  fir.call @one()
func.func @both_sides() {
  fir.call @host() {acc.declare_action = #acc.declare_action<preAlloc = @one, postAlloc = @one>} : () -> ()
  return
}

// CHECK-LABEL: @nothing_to_call
// CHECK-NOT:   fir.call @{{[^h]}}
// CHECK:       return
func.func @nothing_to_call() {
  fir.call @host() {acc.declare_action = #acc.declare_action<>} : () -> ()
  fir.call @host() {acc.declare_action = #acc.declare_action<preAlloc = @elsewhere>} : () -> ()
  return
}

// The search goes through converts, and ends at the declare.
// CHECK-LABEL: @descriptor_argument
// CHECK:       %[[A:.*]] = fir.declare
// CHECK:       fir.store
// CHECK-NEXT:  fir.call @typed(%[[A]])
// CHECK:       fir.call @typed(%[[A]])
// CHECK-NEXT:  fir.box_addr
// CHECK:       fir.call @_FortranAPointerAllocate
// CHECK-NEXT:  fir.call @typed(%[[A]])
// CHECK:       fir.call @_FortranAAllocatableDeallocatePolymorphic
// CHECK-NEXT:  fir.call @typed(%[[A]])
// CHECK:       cuf.allocate
// CHECK-NEXT:  fir.call @typed(%[[A]])
// CHECK-NEXT:  fir.call @typed(%[[A]])
// CHECK-NEXT:  cuf.deallocate
func.func @descriptor_argument(%dummy: !ref, %value: !box) {
  %a = fir.declare %dummy {uniq_name = "a"} : (!ref) -> !ref
  %untyped = fir.convert %a : (!ref) -> !untyped
  %again = fir.convert %untyped : (!untyped) -> !ref
  fir.store %value to %again {acc.declare_action = #acc.declare_action<postAlloc = @typed>} : !ref
  %box = fir.load %a : !ref
  %0 = fir.box_addr %box {acc.declare_action = #acc.declare_action<preDealloc = @typed>} : (!box) -> !fir.heap<f32>
  fir.call @_FortranAPointerAllocate(%untyped) {acc.declare_action = #acc.declare_action<postAlloc = @typed>} : (!untyped) -> ()
  fir.call @_FortranAAllocatableDeallocatePolymorphic(%untyped) {acc.declare_action = #acc.declare_action<postDealloc = @typed>} : (!untyped) -> ()
  %1 = cuf.allocate %a : !ref {acc.declare_action = #acc.declare_action<postAlloc = @typed>, data_attr = #cuf.cuda<pinned>} -> i32
  %2 = cuf.deallocate %a : !ref {acc.declare_action = #acc.declare_action<preDealloc = @typed>, data_attr = #cuf.cuda<pinned>} -> i32
  return
}

// CHECK-LABEL: @qualified_recipe
// CHECK-NEXT:  fir.call @inner::@own()
func.func @qualified_recipe() {
  return {acc.declare_action = #acc.declare_action<preDealloc = @inner::@own>}
}

// CHECK-LABEL: @nested_module
// CHECK-NEXT:  fir.call @own()
// CHECK-NEXT:  fir.call @host
// CHECK-NEXT:  fir.call @one()
module @inner {
  func.func private @own()
  func.func @nested_module() {
    fir.call @host() {acc.declare_action = #acc.declare_action<preAlloc = @own, postAlloc = @one>} : () -> ()
    return
  }
}

// An action on a terminator belongs to the last op of the block that sets a descriptor.
// CHECK-LABEL: func.func @on_terminator
// CHECK:      fir.store %arg1 to %arg0
// CHECK-NEXT: fir.call @after_store(%arg0)
// CHECK-NEXT: fir.store %arg3 to %arg2
func.func @on_terminator(%x: !fir.ref<!fir.box<!fir.heap<i8>>>, %box: !fir.box<!fir.heap<i8>>, %i: !fir.ref<i32>, %n: i32) {
  acc.serial {
    fir.store %box to %x : !fir.ref<!fir.box<!fir.heap<i8>>>
    fir.store %n to %i : !fir.ref<i32>
    acc.yield {acc.declare_action = #acc.declare_action<postAlloc = @after_store>}
  }
  return
}
func.func private @after_store(!fir.ref<!fir.box<!fir.heap<i8>>>)
