// RUN: fir-opt-py --acc-implicit-data %s | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: fir-opt-py --acc-implicit-data='ignore-default-none=true copy-gang-reductions=true' %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OPTIONS

!int = !fir.ref<i32>
!block = !fir.ref<!fir.array<8xi8>>
fir.global common @pair_(dense<0> : vector<8xi8>) : !fir.array<8xi8>

// CHECK-LABEL: func.func @common_block
// CHECK:       acc.data
// CHECK-NEXT:  acc.present {{.*}} name = "first"
// CHECK:       %[[MEMBER:.*]] = acc.present
// CHECK-NEXT:  acc.serial dataOperands(%[[MEMBER]] : !fir.ref<i32>) {
// CHECK-NEXT:  hlfir.declare %[[MEMBER]] {
func.func @common_block(%v: i32) {
  %zero = arith.constant 0 : index
  %block = fir.address_of(@pair_) : !block
  %byte = fir.coordinate_of %block, %zero : (!block, index) -> !fir.ref<i8>
  %address = fir.convert %byte : (!fir.ref<i8>) -> !int
  %first:2 = hlfir.declare %address storage(%block[0]) {uniq_name = "_QFEfirst"} : (!int, !block) -> (!int, !int)
  %whole = acc.copyin varPtr(%block : !block) -> !block
  acc.data dataOperands(%whole : !block) {
    acc.serial {
      fir.store %v to %first#0 : !int
      acc.yield
    }
    acc.terminator
  }
  %member = acc.present varPtr(%first#0 : !int) -> !int
  acc.serial dataOperands(%member : !int) {
    %inside:2 = hlfir.declare %member storage(%block[0]) {uniq_name = "_QFEfirst"} : (!int, !block) -> (!int, !int)
    fir.store %v to %inside#0 : !int
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @default_none
// PLAIN-NOT:   acc.firstprivate
// OPTIONS:     acc.firstprivate
// CHECK:       acc.serial
func.func @default_none(%x: !int, %v: i32) {
  acc.serial {
    fir.store %v to %x : !int
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}

acc.reduction.recipe @add : !int reduction_operator <add> init {
^bb0(%original: !int):
  acc.yield %original : !int
} combiner {
^bb0(%original: !int, %copy: !int):
  acc.yield %original : !int
}
// CHECK-LABEL:  func.func @gang_reduction
// PLAIN-NEXT:   acc.firstprivate
// OPTIONS-NEXT: acc.copyin
func.func @gang_reduction(%x: !int, %v: i32) {
  acc.parallel {
    fir.store %v to %x : !int
    %sum = acc.reduction varPtr(%x : !int) recipe(@add) -> !int
    acc.loop gang reduction(%sum : !int) control(%i : i32) = (%v : i32) to (%v : i32) step (%v : i32) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}
