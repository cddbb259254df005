// RUN: fir-opt-py --acc-declare-action-conversion %s | FileCheck %s
// The region is isolated, so the call cannot name the value that was declared outside it.

!ref = !fir.ref<!fir.box<!fir.heap<f32>>>
!untyped = !fir.ref<!fir.box<none>>

func.func private @created(!ref)

// CHECK:      acc.compute_region ins(%[[IN:.*]] = %{{.*}})
// CHECK-NEXT: fir.call @_FortranAAllocatableAllocate
// CHECK-NEXT: %[[TYPED:.*]] = fir.convert %[[IN]]
// CHECK-NEXT: fir.call @created(%[[TYPED]])
func.func @f(%a: !ref) {
  %untyped = fir.convert %a : (!ref) -> !untyped
  acc.compute_region ins(%in = %untyped) : (!untyped) {
    fir.call @_FortranAAllocatableAllocate(%in) {acc.declare_action = #acc.declare_action<postAlloc = @created>} : (!untyped) -> ()
    acc.yield
  } <{origin = "acc.parallel"}>
  return
}
