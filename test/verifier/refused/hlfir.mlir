// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%x: f32, %box: !fir.box<!fir.array<?xf32>>) {
  // expected-error @below {{lhs must be an allocatable when `realloc` is set}}
  hlfir.assign %x to %box realloc : f32, !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%x: f32, %alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) {
  // expected-error @below {{`realloc` must be set and lhs must be a character allocatable}}
  hlfir.assign %x to %alloc realloc keep_lhs_len : f32, !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{component must be provided only when the memref is a derived type}}
  %0 = hlfir.designate %ref{"a"} : (!fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) {
  %0 = hlfir.designate %rec{"a"} : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) -> !fir.ref<i32>
  // expected-error @below {{component "b" is not a component of memref element type}}
  %1 = hlfir.designate %rec{"b"} : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%recs: !fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>, %s1: !fir.shape<1>) {
  // expected-error @below {{indices must be provided and must not contain triplets when both memref and component are arrays}}
  %0 = hlfir.designate %recs{"v"} shape %s1 : (!fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, %i: index) {
  // expected-error @below {{indices must not be provided if component appears and is not an array component}}
  %0 = hlfir.designate %rec{"a"} (%i) : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, index) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, %i: index) {
  // expected-error @below {{component_shape must be provided when indexing a component}}
  %0 = hlfir.designate %rec{"v"} (%i) : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, %s2: !fir.shape<2>, %i: index) {
  // expected-error @below {{component_shape must be a fir.shape or fir.shapeshift with the rank of the component}}
  %0 = hlfir.designate %rec{"v"} <%s2> (%i) : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, !fir.shape<2>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, %s1: !fir.shape<1>, %i: index) {
  // expected-error @below {{indices number must match array component rank}}
  %0 = hlfir.designate %rec{"v"} <%s1> (%i, %i) : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, !fir.shape<1>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%mat: !fir.ref<!fir.array<2x3xf32>>, %i: index) {
  // expected-error @below {{indices number must match memref rank}}
  %0 = hlfir.designate %mat (%i) : (!fir.ref<!fir.array<2x3xf32>>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index, %j: index) {
  // expected-error @below {{memref or component must have character type if substring indices are provided}}
  %0 = hlfir.designate %ref substr %i, %j : (!fir.ref<f32>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %i: index) {
  // expected-error @below {{substring must contain 2 indices when provided}}
  %0 = hlfir.designate %str substr %i typeparams %i : (!fir.ref<!fir.char<1,4>>, index, index) -> !fir.ref<!fir.char<1,4>>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{memref or component must have complex type if complex_part is provided}}
  %0 = hlfir.designate %ref imag : (!fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %i: index) {
  // expected-error @below {{result type rank is not consistent with operands, expected rank 0}}
  %0 = hlfir.designate %arr (%i) : (!fir.ref<!fir.array<3xf32>>, index) -> !fir.ref<!fir.array<3xf32>>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %i: index) {
  // expected-error @below {{result element type is not consistent with operands, expected 'f32'}}
  %0 = hlfir.designate %arr (%i) : (!fir.ref<!fir.array<3xf32>>, index) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) {
  // expected-error @below {{result type must only be a box address type if it designates a component}}
  %0 = hlfir.designate %rec{"v"} : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %i: index, %j: index) {
  // expected-error @below {{shape must be provided if and only if the result is an array that is not a box address}}
  %0 = hlfir.designate %arr (%i:%j:%i) : (!fir.ref<!fir.array<3xf32>>, index, index, index) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, %sh1: !fir.shift<1>) {
  // expected-error @below {{shape must be a fir.shape or fir.shapeshift with the rank of the result}}
  %0 = hlfir.designate %rec{"v"} shape %sh1 : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, !fir.shift<1>) -> !fir.ref<!fir.array<3xf32>>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %i: index, %j: index) {
  // expected-error @below {{must be provided one length parameter when the result is a character}}
  %0 = hlfir.designate %str substr %i, %j : (!fir.ref<!fir.char<1,4>>, index, index) -> !fir.ref<!fir.char<1,4>>
  return
}

// -----

func.func @f(%pdt: !fir.ref<!fir.type<p(l:i32){a:i32}>>) {
  // expected-error @below {{must be provided the same number of length parameters as in the result derived type}}
  %0 = hlfir.designate %pdt : (!fir.ref<!fir.type<p(l:i32){a:i32}>>) -> !fir.ref<!fir.type<p(l:i32){a:i32}>>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %i: index) {
  // expected-error @below {{must not be provided length parameters if the result type does not have length parameters}}
  %0 = hlfir.designate %arr (%i) typeparams %i : (!fir.ref<!fir.array<3xf32>>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%recs: !fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>) {
  // expected-error @below {{must be provided a shape if and only if the base is an array}}
  %0 = hlfir.parent_comp %recs : (!fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>) -> !fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) {
  // expected-error @below {{result type rank must match input type rank}}
  %0 = hlfir.parent_comp %rec : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) -> !fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>
  return
}

// -----

func.func @f(%recs: !fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>, %s1: !fir.shape<1>) {
  // expected-error @below {{result type extents are inconsistent with memref type}}
  %0 = hlfir.parent_comp %recs shape %s1 : (!fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>, !fir.shape<1>) -> !fir.box<!fir.array<3x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) {
  // expected-error @below {{result type and input type must be derived types}}
  %0 = hlfir.parent_comp %rec : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) {
  // expected-error @below {{result type must not be polymorphic}}
  %0 = hlfir.parent_comp %rec : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) -> !fir.class<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>
  return
}

// -----

func.func @f(%recs: !fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>, %s1: !fir.shape<1>) {
  // expected-error @below {{result type must be a fir.box if the result is an array or has length parameters}}
  %0 = hlfir.parent_comp %recs shape %s1 : (!fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>, !fir.shape<1>) -> !fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>
  return
}

// -----

func.func @f(%v: !fir.ref<!fir.array<?x!fir.type<u{p:!fir.box<!fir.heap<f32>>}>>>, %b: i1) {
  // expected-error @below {{that requires components deallocation must have var operand that is a Fortran entity}}
  hlfir.end_associate %v, %b : !fir.ref<!fir.array<?x!fir.type<u{p:!fir.box<!fir.heap<f32>>}>>>, i1
  return
}

// -----

func.func @f(%s1: !fir.shape<1>, %cls: !fir.class<none>, %x: f32) {
  // expected-error @below {{result must be polymorphic when mold is present and vice versa}}
  %0 = hlfir.elemental %s1 mold %cls : (!fir.shape<1>, !fir.class<none>) -> !hlfir.expr<?xf32> {
^bb0(%k: index):
    hlfir.yield_element %x : f32
  }
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>) {
  // expected-error @below {{the element type must be finalizable, when 'finalize' is set}}
  hlfir.destroy %e1 finalize : !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%es: !hlfir.expr<!fir.char<1,?>>) {
  // expected-error @below {{cannot get the shape of a shape-less expression}}
  %0 = hlfir.shape_of %es : (!hlfir.expr<!fir.char<1,?>>) -> !fir.shape<1>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>) {
  // expected-error @below {{result rank and expr rank do not match}}
  %0 = hlfir.shape_of %e2 : (!hlfir.expr<?x?xf32>) -> !fir.shape<1>
  return
}

// -----

func.func @f(%s1: !fir.shape<1>) {
  // expected-error @below {{dimension index out of bounds}}
  %0 = hlfir.get_extent %s1 {dim = 1 : index} : (!fir.shape<1>) -> index
  return
}

// -----

func.func @f(%s2: !fir.shape<2>) {
  // expected-error @below {{`shape` rank must match the result rank}}
  %0 = hlfir.eval_in_mem shape %s2 : (!fir.shape<2>) -> !hlfir.expr<?xf32> {
^bb0(%a: !fir.ref<!fir.array<?xf32>>):
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{right-hand side region must be terminated by an hlfir.yield}}
  hlfir.region_assign {
    fir.unreachable
  } to {
    hlfir.yield %ref : !fir.ref<f32>
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{left-hand side region must be terminated by an hlfir.yield or hlfir.elemental_addr}}
  hlfir.region_assign {
    hlfir.yield %x : f32
  } to {
    fir.unreachable
  }
  return
}

// -----

func.func @f(%x: f32, %s1: !fir.shape<1>) {
  hlfir.region_assign {
    hlfir.yield %x : f32
  } to {
    // expected-error @below {{body region must be terminated by an hlfir.yield}}
    hlfir.elemental_addr %s1 : !fir.shape<1> {
    ^bb0(%k: index):
      fir.unreachable
    }
  }
  return
}

// -----

func.func @f(%x: f32, %s1: !fir.shape<1>, %arr: !fir.ref<!fir.array<3xf32>>) {
  hlfir.region_assign {
    hlfir.yield %x : f32
  } to {
    // expected-error @below {{body must compute the address of a scalar entity}}
    hlfir.elemental_addr %s1 : !fir.shape<1> {
    ^bb0(%k: index):
      hlfir.yield %arr : !fir.ref<!fir.array<3xf32>>
    }
  }
  return
}

// -----

func.func @f(%x: f32, %s1: !fir.shape<1>, %ref: !fir.ref<f32>) {
  hlfir.region_assign {
    hlfir.yield %x : f32
  } to {
    // expected-error @below {{body number of indices must match shape rank}}
    hlfir.elemental_addr %s1 : !fir.shape<1> {
    ^bb0(%k: index, %l: index):
      hlfir.yield %ref : !fir.ref<f32>
    }
  }
  return
}

// -----

func.func @f(%l1: !hlfir.expr<?x!fir.logical<4>>, %x: f32, %ref: !fir.ref<f32>) {
  // expected-error @below {{body region must only contain OrderedAssignmentTreeOpInterface operations or fir.end}}
  hlfir.where {
    hlfir.yield %l1 : !hlfir.expr<?x!fir.logical<4>>
  } do {
    fir.store %x to %ref : !fir.ref<f32>
  }
  return
}

// -----

func.func @f(%l1: !hlfir.expr<?x!fir.logical<4>>, %i: index, %j: index) {
  // expected-error @below {{body region must not contain hlfir.forall}}
  hlfir.where {
    hlfir.yield %l1 : !hlfir.expr<?x!fir.logical<4>>
  } do {
    hlfir.forall lb {
      hlfir.yield %i : index
    } ub {
      hlfir.yield %j : index
    } (%k: index) {
    }
  }
  return
}

// -----

func.func @f(%x: f32, %j: index) {
  // expected-error @below {{single block region that yields an integer scalar value}}
  hlfir.forall lb {
    hlfir.yield %x : f32
  } ub {
    hlfir.yield %j : index
  } (%k: index) {
  }
  return
}

// -----

func.func @f(%i: index, %j: index, %n: i32) {
  hlfir.forall lb {
    hlfir.yield %i : index
  } ub {
    hlfir.yield %j : index
  } (%k: index) {
    // expected-error @below {{mask region must yield a scalar i1}}
    hlfir.forall_mask {
      hlfir.yield %n : i32
    } do {
    }
  }
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{must be inside the body region of an hlfir.forall}}
  hlfir.forall_mask {
    hlfir.yield %b : i1
  } do {
  }
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{mask region must yield a logical array}}
  hlfir.where {
    hlfir.yield %b : i1
  } do {
  }
  return
}

// -----

func.func @f(%l1: !hlfir.expr<?x!fir.logical<4>>, %e1: !hlfir.expr<?xf32>) {
  hlfir.where {
    hlfir.yield %l1 : !hlfir.expr<?x!fir.logical<4>>
  } do {
    // expected-error @below {{mask region must yield a logical array when provided}}
    hlfir.elsewhere mask {
      hlfir.yield %e1 : !hlfir.expr<?xf32>
    } do {
    }
  }
  return
}
