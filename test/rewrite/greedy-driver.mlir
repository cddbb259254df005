// acc-legalize-serial has no serial construct to work on here, so all that is left is its driver.
// RUN: fir-opt-py %s --acc-legalize-serial | FileCheck %s
// RUN: fir-opt-py %s --acc-legalize-serial --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --check-prefix=PLACE

!int = !fir.ref<i32>
func.func private @use(i32)

// Those at the start stay; each other goes in front; an isolated region keeps its own.
// CHECK-LABEL: func.func @constants(
// CHECK-NEXT:  arith.constant 3
// CHECK-NEXT:  arith.constant 2
// CHECK-NEXT:  arith.constant 1
// CHECK-NOT:   arith.constant
// CHECK:       omp.target {
// CHECK-NEXT:  arith.constant 1
// PLACE:       arith.constant 3 : i32 loc(unknown)
// PLACE-NEXT:  arith.constant 2 : i32 loc("
// PLACE-NEXT:  arith.constant 1 : i32 loc(unknown)
func.func @constants(%go: i1) {
  %one = arith.constant 1 : i32
  call @use(%one) : (i32) -> ()
  %two = arith.constant 2 : i32
  call @use(%two) : (i32) -> ()
  fir.if %go {
    %again = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    func.call @use(%again) : (i32) -> ()
    func.call @use(%three) : (i32) -> ()
  }
  omp.target {
    %own = arith.constant 1 : i32
    func.call @use(%own) : (i32) -> ()
    omp.terminator
  }
  return
}

// CHECK-LABEL: func.func @dead(
// CHECK-NEXT:  fir.load %arg1
// CHECK-NEXT:  return
func.func @dead(%p: !int, %volatile: !fir.ref<i32, volatile>, %go: i1, %a: !fir.box<!fir.array<?xi32>>) {
  %slot = fir.alloca i32
  %value = fir.load %p : !int
  fir.if %go {
    %sum = arith.addi %value, %value : i32
  }
  %total = hlfir.sum %a : (!fir.box<!fir.array<?xi32>>) -> i32
  %kept = fir.load %volatile : !fir.ref<i32, volatile>
  return
}

// CHECK-LABEL: func.func @upstream_folds(
// CHECK-DAG:   %[[WRAPPED:.*]] = arith.constant -128 : i8
// CHECK-DAG:   %[[THIRD:.*]] = arith.constant 0x3FFD5555555555555555555555555555 : f128
// CHECK:       %[[SWAPPED:.*]] = arith.muli %arg0, %c127_i8
// CHECK-NEXT:  %[[LESS:.*]] = arith.cmpi sgt, %arg0, %c127_i8
// CHECK-NEXT:  %[[UNDEFINED:.*]] = arith.divsi %c127_i8, %c0_i8
// CHECK-NEXT:  return %[[WRAPPED]], %[[THIRD]], %arg0, %[[SWAPPED]], %[[LESS]], %[[UNDEFINED]]
func.func @upstream_folds(%x: i8) -> (i8, f128, i8, i8, i1, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %most = arith.constant 127 : i8
  %wrapped = arith.addi %most, %one : i8
  %unit = arith.constant 1.0 : f128
  %three = arith.constant 3.0 : f128
  %third = arith.divf %unit, %three : f128
  %same = arith.addi %zero, %x : i8
  %swapped = arith.muli %most, %x : i8
  %less = arith.cmpi slt, %most, %x : i8
  %undefined = arith.divsi %most, %zero : i8
  return %wrapped, %third, %same, %swapped, %less, %undefined : i8, f128, i8, i8, i1, i8
}

// CHECK-LABEL: func.func @conversions(
// CHECK:       %[[NARROWED:.*]] = fir.convert %{{.*}} : (!fir.logical<4>) -> i32
// CHECK-NEXT:  return %arg0, %arg1, %[[NARROWED]], %arg3
func.func @conversions(%flag: !fir.logical<4>, %bit: i1, %n: i32, %p: !int) -> (!fir.logical<4>, i1, i32, !int) {
  %0 = fir.convert %flag : (!fir.logical<4>) -> i1
  %1 = fir.convert %0 : (i1) -> !fir.logical<4>
  %2 = fir.convert %bit : (i1) -> !fir.logical<4>
  %3 = fir.convert %2 : (!fir.logical<4>) -> i1
  %4 = fir.convert %n : (i32) -> !fir.logical<4>
  %5 = fir.convert %4 : (!fir.logical<4>) -> i32
  %6 = fir.convert %p : (!int) -> !int
  %7 = fir.volatile_cast %6 : (!int) -> !int
  return %1, %3, %5, %7 : !fir.logical<4>, i1, i32, !int
}

// CHECK-LABEL: func.func @boxes(
// CHECK:       %[[SLOT:.*]] = fir.alloca i32 {acc.note}
// CHECK:       %[[PART:.*]] = fir.box_addr
// CHECK:       %[[SHORT:.*]] = fir.boxchar_len {{.*}} -> i32
// CHECK-NEXT:  return %[[SLOT]], %[[PART]], %arg1, %[[SHORT]]
!four = !fir.array<4xi32>
func.func @boxes(%text: !fir.ref<!fir.char<1,?>>, %n: index, %a: !fir.ref<!four>) -> (!int, !fir.ref<!four>, index, i32) {
  %slot = fir.alloca i32
  %box = fir.embox %slot : (!int) -> !fir.box<i32>
  %address = fir.box_addr %box {acc.note} : (!fir.box<i32>) -> !int
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %slice = fir.slice %n, %n, %n : (index, index, index) -> !fir.slice<1>
  %sliced = fir.embox %a(%shape) [%slice] : (!fir.ref<!four>, !fir.shape<1>, !fir.slice<1>) -> !fir.box<!four>
  %part = fir.box_addr %sliced : (!fir.box<!four>) -> !fir.ref<!four>
  %pair = fir.emboxchar %text, %n : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
  %length = fir.boxchar_len %pair : (!fir.boxchar<1>) -> index
  %short = fir.boxchar_len %pair : (!fir.boxchar<1>) -> i32
  return %address, %part, %length, %short : !int, !fir.ref<!four>, index, i32
}

// CHECK-LABEL: func.func @other_folds(
// CHECK:       scf.if %arg3 {
// CHECK-NEXT:  } else {
// CHECK-NEXT:    call @use(%arg2)
// CHECK:       %[[SUM:.*]] = fir.addc %arg1, %cst
// CHECK-NEXT:  return %arg0, %[[SUM]]
func.func @other_folds(%shape: !fir.shape<1>, %z: complex<f32>, %n: i32, %go: i1) -> (!fir.shape<1>, complex<f32>) {
  %true = arith.constant true
  %stop = arith.xori %go, %true : i1
  scf.if %stop {
    func.call @use(%n) : (i32) -> ()
  } else {
  }
  %all = hlfir.elemental %shape : (!fir.shape<1>) -> !hlfir.expr<?xi32> {
  ^bb0(%i: index):
    hlfir.yield_element %n : i32
  }
  %same = hlfir.shape_of %all : (!hlfir.expr<?xi32>) -> !fir.shape<1>
  %unit = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  %sum = fir.addc %unit, %z : complex<f32>
  return %same, %sum : !fir.shape<1>, complex<f32>
}

// A counter that only feeds itself, an argument that is always the same, a block nothing reaches.
// CHECK-LABEL: func.func @arguments(
// CHECK-NEXT:  cf.br ^[[LOOP:.*]]
// CHECK-NEXT:  ^[[LOOP]]:
// CHECK-NEXT:  cf.cond_br %arg1, ^[[LOOP]], ^[[END:.*]]
// CHECK-NEXT:  ^[[END]]:
// CHECK-NEXT:  call @use(%arg0)
// CHECK-NEXT:  return
// CHECK-NEXT:  }
func.func @arguments(%n: i32, %go: i1) {
  %start = arith.muli %n, %n : i32
  cf.br ^loop(%start : i32)
^loop(%count: i32):
  %next = arith.addi %count, %n : i32
  cf.cond_br %go, ^loop(%next : i32), ^end(%n : i32)
^end(%value: i32):
  call @use(%value) : (i32) -> ()
  return
^nowhere:
  call @use(%start) : (i32) -> ()
  cf.br ^loop(%n : i32)
}

// CHECK-LABEL: func.func @merged(
// CHECK-NEXT:  fir.select %arg0 : i32 [1, ^[[BOTH:bb[0-9]]](%arg0 : i32), 2, ^[[BOTH]](%arg1 : i32), unit, ^[[NEXT:.*]]]
// CHECK-NEXT:  ^[[BOTH]](%[[WHICH:.*]]: i32):
// CHECK-NEXT:  call @use(%[[WHICH]])
// CHECK-NEXT:  call @use(%[[WHICH]])
// CHECK:       ^[[NEXT]]:
// CHECK-NEXT:  cf.switch %arg1 : i32, [
// CHECK-NEXT:    default: ^[[BOTH]](%arg1 : i32),
// CHECK-NEXT:    7: ^[[BOTH]](%arg0 : i32)
func.func @merged(%a: i32, %b: i32) {
  fir.select %a : i32 [1, ^first, 2, ^second, unit, ^next]
^first:
  call @use(%a) : (i32) -> ()
  call @use(%a) : (i32) -> ()
  return
^second:
  call @use(%b) : (i32) -> ()
  call @use(%b) : (i32) -> ()
  return
^next:
  cf.switch %b : i32, [default: ^second, 7: ^first]
}

// LLVM 22 merges these, and Flang then cannot generate code for a shape that is a block argument.
// CHECK-LABEL:   func.func @shapes(
// CHECK-COUNT-2: fir.embox
func.func @shapes(%a: !fir.ref<!fir.array<?xi32>>, %n: index, %m: index, %go: i1) -> !fir.box<!fir.array<?xi32>> {
  %long = fir.shape %n : (index) -> !fir.shape<1>
  %short = fir.shape %m : (index) -> !fir.shape<1>
  cf.cond_br %go, ^first, ^second
^first:
  %0 = fir.embox %a(%long) : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xi32>>
  return %0 : !fir.box<!fir.array<?xi32>>
^second:
  %1 = fir.embox %a(%short) : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xi32>>
  return %1 : !fir.box<!fir.array<?xi32>>
}
