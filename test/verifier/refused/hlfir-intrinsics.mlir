// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%l1: !hlfir.expr<?x!fir.logical<4>>) {
  // expected-error @below {{result must be of logical type}}
  %0 = hlfir.all %l1 : (!hlfir.expr<?x!fir.logical<4>>) -> i32
  return
}

// -----

func.func @f(%l2: !hlfir.expr<?x?x!fir.logical<4>>, %n: i32) {
  // expected-error @below {{result must be an array}}
  %0 = hlfir.any %l2 dim %n : (!hlfir.expr<?x?x!fir.logical<4>>, i32) -> !hlfir.expr<!fir.logical<4>>
  return
}

// -----

func.func @f(%l2: !hlfir.expr<?x?x!fir.logical<4>>, %n: i32) {
  // expected-error @below {{result rank must be one less than MASK}}
  %0 = hlfir.any %l2 dim %n : (!hlfir.expr<?x?x!fir.logical<4>>, i32) -> !hlfir.expr<?x?x!fir.logical<4>>
  return
}

// -----

func.func @f(%l2: !hlfir.expr<?x?x!fir.logical<4>>) {
  // expected-error @below {{result must be of numerical array type}}
  %0 = hlfir.count %l2 : (!hlfir.expr<?x?x!fir.logical<4>>) -> !hlfir.expr<1xi32>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>) {
  // expected-error @below {{result must be of numerical scalar type}}
  %0 = hlfir.sum %e2 : (!hlfir.expr<?x?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>, %n: i32) {
  // expected-error @below {{result rank must be one less than ARRAY}}
  %0 = hlfir.product %e2 dim %n : (!hlfir.expr<?x?xf32>, i32) -> !hlfir.expr<?x?xf32>
  return
}

// -----

func.func @f(%a: !hlfir.expr<?x!fir.char<1,?>>) {
  // expected-error @below {{result must be scalar character}}
  %0 = hlfir.maxval %a : (!hlfir.expr<?x!fir.char<1,?>>) -> !hlfir.expr<?x!fir.char<1,?>>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %n: i32) {
  // expected-error @below {{result must be scalar integer}}
  %0 = hlfir.minloc %e1 dim %n : (!hlfir.expr<?xf32>, i32) -> !hlfir.expr<1xi32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>) {
  // expected-error @below {{result must be of numerical expr type}}
  %0 = hlfir.minloc %e1 : (!hlfir.expr<?xf32>) -> i32
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>) {
  // expected-error @below {{result must be an array}}
  %0 = hlfir.minloc %e1 : (!hlfir.expr<?xf32>) -> !hlfir.expr<i32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>) {
  // expected-error @below {{result must have integer elements}}
  %0 = hlfir.maxloc %e1 : (!hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>, %n: i32) {
  // expected-error @below {{result rank must be one less than ARRAY}}
  %0 = hlfir.maxloc %e2 dim %n : (!hlfir.expr<?x?xf32>, i32) -> !hlfir.expr<?x?xi32>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>) {
  // expected-error @below {{result rank must be 1}}
  %0 = hlfir.maxloc %e2 : (!hlfir.expr<?x?xf32>) -> !hlfir.expr<?x?xi32>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %i: index) {
  // expected-error @below {{must be provided at least two string operands}}
  %0 = hlfir.concat %str len %i : (!fir.ref<!fir.char<1,4>>, index) -> !hlfir.expr<!fir.char<1,?>>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %wide: !fir.ref<!fir.char<2,4>>) {
  // expected-error @below {{strings must have the same KIND as the result type}}
  %0 = hlfir.char_extremum min, %str, %wide : (!fir.ref<!fir.char<1,4>>, !fir.ref<!fir.char<2,4>>) -> !hlfir.expr<!fir.char<1,?>>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %wide: !fir.ref<!fir.char<2,4>>) {
  // expected-error @below {{character arguments must have the same KIND}}
  %0 = hlfir.cmpchar eq %str %wide : (!fir.ref<!fir.char<1,4>>, !fir.ref<!fir.char<2,4>>) -> i1
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>) {
  // expected-error @below {{expected signed predicate}}
  %0 = hlfir.cmpchar ult %str %str : (!fir.ref<!fir.char<1,4>>, !fir.ref<!fir.char<1,4>>) -> i1
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %e2: !hlfir.expr<?x?xf32>) {
  // expected-error @below {{both arrays must have rank 1}}
  %0 = hlfir.dot_product %e1 %e2 : (!hlfir.expr<?xf32>, !hlfir.expr<?x?xf32>) -> f32
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>) {
  // expected-error @below {{the result must be of scalar numerical or logical type}}
  %0 = hlfir.dot_product %e1 %e1 : (!hlfir.expr<?xf32>, !hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %e2: !hlfir.expr<?x?xf32>) {
  // expected-error @below {{array must have either rank 1 or rank 2}}
  %0 = hlfir.matmul_transpose %e1 %e2 : (!hlfir.expr<?xf32>, !hlfir.expr<?x?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>) {
  // expected-error @below {{at least one array must have rank 2}}
  %0 = hlfir.matmul %e1 %e1 : (!hlfir.expr<?xf32>, !hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>, %l2: !hlfir.expr<?x?x!fir.logical<4>>) {
  // expected-error @below {{if one array is logical, so should the other be}}
  %0 = hlfir.matmul %e2 %l2 : (!hlfir.expr<?x?xf32>, !hlfir.expr<?x?x!fir.logical<4>>) -> !hlfir.expr<?x?xf32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>) {
  // expected-error @below {{input and output arrays should have rank 2}}
  %0 = hlfir.transpose %e1 : (!hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %n: i32) {
  // expected-error @below {{input and output arrays should have the same element type}}
  %0 = hlfir.cshift %e1 %n : (!hlfir.expr<?xf32>, i32) -> !hlfir.expr<1xi32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %n: i32) {
  // expected-error @below {{input and output arrays should have the same rank}}
  %0 = hlfir.cshift %e1 %n : (!hlfir.expr<?xf32>, i32) -> !hlfir.expr<?x?xf32>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %n: i32) {
  // expected-error @below {{output array's shape conflicts with the input array's shape}}
  %0 = hlfir.cshift %arr %n : (!fir.ref<!fir.array<3xf32>>, i32) -> !hlfir.expr<2xf32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %ei: !hlfir.expr<1xi32>) {
  // expected-error @below {{SHIFT's rank must be 1 less than the input array's rank}}
  %0 = hlfir.cshift %e1 %ei : (!hlfir.expr<?xf32>, !hlfir.expr<1xi32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %n: i32) {
  // expected-error @below {{BOUNDARY's rank must be 1 less than the input array's rank}}
  %0 = hlfir.eoshift %e1 %n boundary %e1 : (!hlfir.expr<?xf32>, i32, !hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %n: i32) {
  // expected-error @below {{ARRAY and BOUNDARY operands must have the same element type}}
  %0 = hlfir.eoshift %e1 %n boundary %n : (!hlfir.expr<?xf32>, i32, i32) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>, %ei: !hlfir.expr<1xi32>) {
  // expected-error @below {{ARRAY and the result must have the same element type}}
  %0 = hlfir.reshape %e2 %ei : (!hlfir.expr<?x?xf32>, !hlfir.expr<1xi32>) -> !hlfir.expr<1xi32>
  return
}

// -----

func.func @f(%recs: !fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>, %ei: !hlfir.expr<1xi32>) {
  // expected-error @below {{ARRAY must be polymorphic iff result is polymorphic}}
  %0 = hlfir.reshape %recs %ei : (!fir.ref<!fir.array<2x!fir.type<t{a:i32,v:!fir.array<3xf32>}>>>, !hlfir.expr<1xi32>) -> !hlfir.expr<?x!fir.type<t{a:i32,v:!fir.array<3xf32>}>?>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>) {
  // expected-error @below {{SHAPE must be an array of rank 1}}
  %0 = hlfir.reshape %e2 %e2 : (!hlfir.expr<?x?xf32>, !hlfir.expr<?x?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>, %ei: !hlfir.expr<1xi32>, %e1: !hlfir.expr<?xf32>) {
  // expected-error @below {{ORDER must be an integer array}}
  %0 = hlfir.reshape %e2 %ei order %e1 : (!hlfir.expr<?x?xf32>, !hlfir.expr<1xi32>, !hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>, %a: !hlfir.expr<?xi32>) {
  // expected-error @below {{SHAPE must have known size}}
  %0 = hlfir.reshape %e2 %a : (!hlfir.expr<?x?xf32>, !hlfir.expr<?xi32>) -> !hlfir.expr<?xf32>
  return
}

// -----

func.func @f(%e1: !hlfir.expr<?xf32>, %ei: !hlfir.expr<1xi32>) {
  // expected-error @below {{SHAPE's extent must match the result rank}}
  %0 = hlfir.reshape %e1 %ei : (!hlfir.expr<?xf32>, !hlfir.expr<1xi32>) -> !hlfir.expr<?x?xf32>
  return
}

// -----

func.func @f(%e2: !hlfir.expr<?x?xf32>, %ei: !hlfir.expr<1xi32>) {
  // expected-error @below {{ARRAY and PAD must be of the same type}}
  %0 = hlfir.reshape %e2 %ei pad %ei : (!hlfir.expr<?x?xf32>, !hlfir.expr<1xi32>, !hlfir.expr<1xi32>) -> !hlfir.expr<?xf32>
  return
}
