// RUN: fir-opt-py --acc-declare-ctor-dtor-conversion %s | FileCheck %s
// RUN: fir-opt-py --acc-declare-ctor-dtor-conversion='priority=7 generate-dtors=false extra-constructors=always,first entry-only-constructors=once entry-point-name=first' %s | FileCheck %s --check-prefix=EXTRA
// RUN: fir-opt-py --acc-declare-ctor-dtor-conversion='entry-only-constructors=once entry-point-name=main' %s | FileCheck %s
// RUN: not fir-opt-py --acc-declare-ctor-dtor-conversion='extra-constructors=grid' %s 2>&1 | FileCheck %s --check-prefix=NO-FUNCTION
// RUN: not fir-opt-py --acc-declare-ctor-dtor-conversion='extra-constructors=a extra-ctor-name=grid' %s 2>&1 | FileCheck %s --check-prefix=TAKEN
// RUN: not fir-opt-py --acc-declare-ctor-dtor-conversion='priority=-1' %s 2>&1 | FileCheck %s --check-prefix=PRIORITY

// CHECK:      llvm.func internal @up() {
// CHECK:        acc.declare_enter
// CHECK-NEXT:   llvm.return
// CHECK:      llvm.func internal @down() {
// CHECK-NEXT:   cf.br
// CHECK:        llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: global_ctors ctors = [@first, @up], priorities = [0 : i32, 102 : i32]
// CHECK-NEXT: global_dtors dtors = [@down], priorities = [102 : i32]

// EXTRA-NOT:  @down
// EXTRA:      llvm.func internal @acc.extra_ctor() {
// EXTRA-NEXT:   llvm.call @always()
// EXTRA-NEXT:   llvm.call @first()
// EXTRA-NEXT:   llvm.call @once()
// EXTRA:      global_ctors ctors = [@first, @up, @acc.extra_ctor], priorities = [0 : i32, 7 : i32, 7 : i32]
// EXTRA-NOT:  global_dtors

// NO-FUNCTION: error: 'grid' must be an 'llvm.func' without arguments or results
// TAKEN: error: the name 'grid' of the constructor is taken
// PRIORITY: error: 'priority' cannot be -1

fir.global @grid {acc.declare = #acc.declare<dataClause = acc_create>} : i32
llvm.func @first() {
  llvm.return
}
llvm.mlir.global_ctors ctors = [@first], priorities = [0 : i32], data = [#llvm.zero]
acc.global_ctor @up {
  %0 = fir.address_of(@grid) {acc.declare = #acc.declare<dataClause = acc_create>} : !fir.ref<i32>
  %1 = acc.create varPtr(%0 : !fir.ref<i32>) -> !fir.ref<i32>
  %2 = acc.declare_enter dataOperands(%1 : !fir.ref<i32>)
  acc.terminator
}
acc.global_dtor @down {
  cf.br ^end
^end:
  acc.terminator
}
