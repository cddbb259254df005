// RUN: fir-opt-py --acc-repair-frontend --remarks-filter=. --verify-diagnostics --split-input-file %s -o %t
// RUN: FileCheck %s < %t
// RUN: fir-opt-py --acc-repair-frontend --split-input-file %t | diff - %t
// RUN: fir-opt-py --acc-repair-frontend=implicit-only=true --split-input-file %s \
// RUN:   | FileCheck %s --check-prefix=IMPLICIT

// CHECK: arith.constant 0xFF800000 : f32
// CHECK: arith.constant 0xFFFF8000000000000000 : f80
acc.reduction.recipe @max : !fir.ref<f32> reduction_operator <max> init {
^bb0(%original: !fir.ref<f32>):
  %single = arith.constant 0x80000001 : f32
  %extended = arith.constant 0x80000000000000000001 : f80
  acc.yield %original : !fir.ref<f32>
} combiner {
^bb0(%original: !fir.ref<f32>, %copy: !fir.ref<f32>):
  acc.yield %original : !fir.ref<f32>
}
func.func @maximum(%m: !fir.ref<f32> {fir.bindc_name = "m"}) {
  // expected-remark@+1 {{repaired: the recipe for 'm' starts a maximum just below zero}}
  acc.reduction varPtr(%m : !fir.ref<f32>) recipe(@max) -> !fir.ref<f32>
  return
}

// -----

!small = !fir.ref<!fir.array<2xi32>>
!large = !fir.ref<!fir.array<5000xi32>>
// CHECK:      recipe @section_repaired : !fir.ref<!fir.array<5000xi32>> init
// CHECK:      fir.allocmem !fir.array<5000xi32>
// CHECK:      copy {
// CHECK-NEXT: ^bb0({{.*}}, %[[LOWER:arg2]]: index, %[[UPPER:arg3]]: index, %arg4: index)
// CHECK:      %[[FIRST:.*]] = arith.addi %[[LOWER]]
// CHECK:      %[[LAST:.*]] = arith.addi %[[UPPER]]
// CHECK:      fir.do_loop %{{.*}} = %[[FIRST]] to %[[LAST]]
// CHECK:      fir.freemem
// CHECK-NOT:  recipe @section :
// CHECK:      recipe(@section_repaired) -> !fir.ref<!fir.array<5000xi32>>
acc.firstprivate.recipe @section : !small init {
^bb0(%original: !small):
  %0 = fir.alloca i32
  fir.declare %0 {uniq_name = "acc.private.init"} : (!fir.ref<i32>) -> !fir.ref<i32>
  acc.yield %original : !small
} copy {
^bb0(%original: !small, %copy: !small):
  acc.terminator
}
func.func @typed_after_section(%a: !large {fir.bindc_name = "a"}, %i: index) {
  %part = acc.bounds lowerbound(%i : index) upperbound(%i : index)
  // expected-remark@+1 {{the recipe for 'a' does not fit the section that the clause names}}
  acc.firstprivate varPtr(%a : !large) bounds(%part) recipe(@section) -> !small
  return
}

// -----

!pointer = !fir.ref<!fir.box<!fir.ptr<!fir.array<?xf32>>>>
// CHECK:      recipe @pointer_repaired
// CHECK:      %[[DIMS:.*]]:3 = fir.box_dims
// CHECK:      %[[STORAGE:.*]] = fir.if
// CHECK:      fir.zero_bits
// CHECK:      fir.shape_shift %[[DIMS]]#0, %[[DIMS]]#1
// CHECK:      acc.yield %{{.*}}, %[[STORAGE]] :
// CHECK:      fir.freemem %arg2
acc.private.recipe @pointer : !pointer init {
^bb0(%original: !pointer):
  %0 = fir.declare %original {uniq_name = "acc.private.init"} : (!pointer) -> !pointer
  acc.yield %0 : !pointer
}
func.func @descriptors(%p: !pointer {fir.bindc_name = "p"}) {
  // expected-remark@+1 {{the recipe for 'p' does not keep the bounds, the allocation status or the target}}
  acc.private varPtr(%p : !pointer) recipe(@pointer) -> !pointer
  return
}

// -----

!names = !fir.ref<!fir.array<2x!fir.char<1,3>>>
// CHECK:      recipe @names_repaired
// CHECK:      %[[COPY:.*]] = fir.alloca !fir.array<2x!fir.char<1,3>>
// CHECK:      %[[DECLARED:.*]] = fir.declare %[[COPY]]
// CHECK-NEXT: acc.yield %[[DECLARED]]
acc.private.recipe @names : !names init {
^bb0(%original: !names):
  acc.yield %original : !names
}
func.func @no_copy(%names: !names) {
  // expected-remark@+1 {{gives the original in place of a copy}}
  acc.private varPtr(%names : !names) recipe(@names) -> !names
  return
}

// -----

!int = !fir.ref<i32>
!box = !fir.box<!fir.array<?xi32>>
// IMPLICIT-NOT: _repaired
// IMPLICIT:   recipe @scalar_optional
// CHECK:      recipe @scalar_optional
// CHECK:      %[[PRESENT:.*]] = fir.is_present %arg0
// CHECK-NEXT: %[[COPY:.*]] = fir.alloca i32
// CHECK-NEXT: fir.if %[[PRESENT]]
// CHECK-NEXT: fir.result %[[COPY]]
// CHECK:      copy {
// CHECK:      fir.if
// CHECK-NEXT: fir.call @assign(%arg0, %arg1)
acc.firstprivate.recipe @scalar : !int init {
^bb0(%original: !int):
  %copy = fir.alloca i32
  acc.yield %copy : !int
} copy {
^bb0(%original: !int, %copy: !int):
  fir.call @assign(%original, %copy) : (!int, !int) -> ()
  acc.terminator
}
acc.private.recipe @shaped : !box init {
^bb0(%original: !box):
  acc.yield %original : !box
}
// CHECK:      func.func @optionals
// CHECK:      %[[GIVEN:.*]] = fir.is_present
// CHECK-NEXT: %[[SAFE:.*]] = fir.if %[[GIVEN]]
// CHECK:      fir.embox
// CHECK:      %[[OWN:.*]] = acc.private var(%[[SAFE]] {{.*}} recipe(@shaped_repaired)
// CHECK:      %[[ABSENT:.*]] = fir.absent
// CHECK-NEXT: %[[A:.*]] = arith.select %[[GIVEN]], %[[OWN]], %[[ABSENT]]
// CHECK-NEXT: fir.call @use(%[[A]])
func.func @optionals(%first: !int, %second: !box) {
  %n = fir.declare %first {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "n"} : (!int) -> !int
  %a = fir.declare %second {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "a"} : (!box) -> !box
  // expected-remark@+1 {{the recipe for 'n' does not test whether the argument is present}}
  %0 = acc.firstprivate varPtr(%n : !int) recipe(@scalar) -> !int {implicit = true}
  // expected-remark@+1 {{the recipe for 'a' does not test whether the argument is present}}
  %2 = acc.private var(%a : !box) recipe(@shaped) -> !box
  acc.serial private(%2 : !box) {
    fir.call @use(%2) : (!box) -> ()
    acc.yield
  }
  return
}

// -----

!int = !fir.ref<i32>
!box = !fir.box<i32>
// Two clauses share the new recipe. Storage of a size that is computed stays under the test.
// CHECK:      recipe @sized_optional :
// CHECK:      fir.if
// CHECK:      fir.alloca i32, %
// CHECK-COUNT-2: recipe(@sized_optional)
acc.private.recipe @sized : !int init {
^bb0(%original: !int):
  %count = fir.call @count() : () -> index
  %copy = fir.alloca i32, %count
  acc.yield %copy : !int
}
func.func @twice(%argument: !int) {
  %n = fir.declare %argument {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "n"} : (!int) -> !int
  // expected-remark@+1 {{does not test whether the argument is present}}
  %0 = acc.private varPtr(%n : !int) recipe(@sized) -> !int
  // expected-remark@+1 {{does not test whether the argument is present}}
  %1 = acc.private varPtr(%n : !int) recipe(@sized) -> !int
  return
}

// CHECK:      func.func @scalar_descriptor
// CHECK:      %[[NULL:.*]] = fir.zero_bits
// CHECK-NEXT: fir.embox %[[NULL]] :
acc.private.recipe @boxed : !box init {
^bb0(%original: !box):
  acc.yield %original : !box
}
func.func @scalar_descriptor(%argument: !box) {
  %x = fir.declare %argument {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "x"} : (!box) -> !box
  // expected-remark@+1 {{does not test whether the argument is present}}
  %0 = acc.private var(%x : !box) recipe(@boxed) -> !box
  return
}
