// RUN: fir-opt-py --acc-repair-frontend --verify-diagnostics --split-input-file %s -o /dev/null
// RUN: not fir-opt-py --acc-recipe-materialization --split-input-file %s -o /dev/null

!class = !fir.ref<!fir.class<!fir.heap<none>>>
acc.private.recipe @class : !class init {
^bb0(%original: !class):
  %0 = fir.declare %original {uniq_name = "acc.private.init"} : (!class) -> !class
  acc.yield %0 : !class
}
func.func @polymorphic(%any: !class {fir.bindc_name = "any"}) {
  // expected-error@+1 {{the recipe for 'any' does not keep the bounds}}
  acc.private varPtr(%any : !class) recipe(@class) -> !class
  return
}

// -----

!lists = !fir.ref<!fir.array<2x!fir.type<list{items:!fir.box<!fir.heap<i32>>}>>>
acc.private.recipe @lists : !lists init {
^bb0(%original: !lists):
  acc.yield %original : !lists
}
func.func @allocatable_components(%lists: !lists) {
  // expected-error@+1 {{gives the original in place of a copy, and cannot be repaired}}
  acc.private varPtr(%lists : !lists) recipe(@lists) -> !lists
  return
}

// -----

!int = !fir.ref<i32>
acc.private.recipe @branching : !int init {
^bb0(%original: !int):
  cf.br ^next
^next:
  acc.yield %original : !int
}
func.func @optional(%argument: !int) {
  %n = fir.declare %argument {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "n"} : (!int) -> !int
  // expected-error@+1 {{is present, and cannot be repaired}}
  acc.private varPtr(%n : !int) recipe(@branching) -> !int
  return
}

// -----

!row = !fir.ref<!fir.array<4xi32>>
acc.private.recipe @own : !row init {
^bb0(%original: !row):
  %copy = fir.alloca !fir.array<4xi32>
  acc.yield %copy : !row
}
func.func @two_sections(%a: !row {fir.bindc_name = "a"}, %i: index, %j: index) {
  %at_i = acc.bounds lowerbound(%i : index) upperbound(%i : index)
  %at_j = acc.bounds lowerbound(%j : index) upperbound(%j : index)
  %first = acc.private varPtr(%a : !row) bounds(%at_i) recipe(@own) -> !row
  %second = acc.private varPtr(%a : !row) bounds(%at_j) recipe(@own) -> !row
  acc.serial private(%first, %second : !row, !row) {
    // expected-error@+1 {{'a' is used as a whole, but each of its sections has a copy of its own}}
    fir.call @use(%a) : (!row) -> ()
    acc.yield
  }
  return
}
