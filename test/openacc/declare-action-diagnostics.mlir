// RUN: fir-opt-py --acc-declare-action-conversion --remarks-filter=. --verify-diagnostics %s
// RUN: not fir-opt-py --acc-declare-action-conversion %s

!box = !fir.box<!fir.heap<f32>>
!ref = !fir.ref<!box>
!untyped = !fir.ref<!fir.box<none>>

func.func private @plain()
func.func private @typed(!ref)
func.func private @two_arguments(!ref, i32)
// expected-error@+1 {{declare action is not inside a function}}
fir.global @global {acc.declare_action = #acc.declare_action<postAlloc = @plain>} : i32

func.func @remarks(%value: !box) {
  %a = fir.address_of(@_QMfieldsEtemp) : !ref
  // expected-remark@+2 {{@typed is called after 'temp' is allocated}}
  // expected-remark@+1 {{@absent is not in this module, so it is not called before 'temp' is deallocated}}
  fir.store %value to %a {acc.declare_action = #acc.declare_action<postAlloc = @typed, preDealloc = @absent>} : !ref
  // expected-remark@+1 {{@plain is called before a variable is allocated}}
  return {acc.declare_action = #acc.declare_action<preAlloc = @plain>}
}

func.func @errors(%a: !ref, %value: !box, %untyped: !untyped, %n: i32, %callee: (!ref) -> ()) {
  // expected-error@+1 {{declare action callee is not a func.func operation}}
  fir.store %value to %a {acc.declare_action = #acc.declare_action<postAlloc = @global>} : !ref
  // expected-error@+1 {{could not find argument for declare action recipe call}}
  fir.call @_FortranAAssign(%a) {acc.declare_action = #acc.declare_action<postAlloc = @typed>} : (!ref) -> ()
  // expected-error@+1 {{could not find argument for declare action recipe call}}
  fir.call %callee(%a) {acc.declare_action = #acc.declare_action<postAlloc = @typed>} : (!ref) -> ()
  // expected-error@+1 {{could not find argument for declare action recipe call}}
  fir.call @_FortranAPointerAllocate() {acc.declare_action = #acc.declare_action<postAlloc = @typed>} : () -> ()
  // expected-error@+1 {{could not find argument for declare action recipe call}}
  fir.call @_FortranAPointerAllocate(%n) {acc.declare_action = #acc.declare_action<postAlloc = @typed>} : (i32) -> ()
  // expected-error@+1 {{varRef for declare action is not from fir.load}}
  %0 = fir.box_addr %value {acc.declare_action = #acc.declare_action<preDealloc = @typed>} : (!box) -> !fir.heap<f32>
  // expected-error@+1 {{declare action recipe expects typed box ref}}
  fir.call @_FortranAPointerAllocate(%untyped) {acc.declare_action = #acc.declare_action<postAlloc = @typed>} : (!untyped) -> ()
  // expected-error@+1 {{declare action recipe takes more than one argument}}
  fir.store %value to %a {acc.declare_action = #acc.declare_action<postAlloc = @two_arguments>} : !ref
  return
}

func.func @nothing_is_freed() {
  // expected-error@+1 {{declare action recipe cannot be called after a terminator}}
  return {acc.declare_action = #acc.declare_action<postDealloc = @plain>}
}
