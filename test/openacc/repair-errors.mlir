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
    // expected-error@+1 {{'a' is used across its sections, each of which has a copy of its own}}
    fir.call @use(%a) : (!row) -> ()
    acc.yield
  }
  return
}

func.func @across_sections(%a: !row {fir.bindc_name = "a"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %low = acc.bounds lowerbound(%c0 : index) upperbound(%c1 : index)
  %high = acc.bounds lowerbound(%c2 : index) upperbound(%c3 : index)
  %first = acc.private varPtr(%a : !row) bounds(%low) recipe(@own) -> !row
  %second = acc.private varPtr(%a : !row) bounds(%high) recipe(@own) -> !row
  %two = fir.shape %c2 : (index) -> !fir.shape<1>
  acc.serial private(%first, %second : !row, !row) {
    hlfir.designate %a (%c1:%c2:%c1) shape %two : (!row, index, index, index, !fir.shape<1>) -> !fir.ref<!fir.array<2xi32>>
    // expected-error@+1 {{'a' is used across its sections}}
    hlfir.designate %a (%c2:%c3:%c1) shape %two : (!row, index, index, index, !fir.shape<1>) -> !fir.ref<!fir.array<2xi32>>
    acc.yield
  }
  return
}

// -----

!box = !fir.box<!fir.array<?xi32>>
!row = !fir.ref<!fir.array<?xi32>>
acc.private.recipe @shaped : !box init {
^bb0(%original: !box):
  acc.yield %original : !box
}
func.func @assumed_size(%argument: !row) {
  %unknown = fir.assumed_size_extent : index
  %shape = fir.shape %unknown : (index) -> !fir.shape<1>
  %a:2 = hlfir.declare %argument(%shape) {uniq_name = "_QFEa"} : (!row, !fir.shape<1>) -> (!box, !row)
  // expected-error@+1 {{'a' is an assumed-size array, so the clause must name a section of it}}
  acc.private var(%a#0 : !box) recipe(@shaped) -> !box
  return
}
