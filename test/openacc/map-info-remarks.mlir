// RUN: fir-opt-py --acc-fir-map-info-prep --remarks-filter=. --verify-diagnostics %s | FileCheck %s
// RUN: fir-opt-py --acc-fir-map-info-prep --mlir-pass-statistics %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=COUNT

// COUNT-DAG: 2 clauses folded
// COUNT-DAG: 1 exit ops folded
// COUNT-DAG: 1 private storage mapped
// COUNT-DAG: 1 sizes unknown

!int = !fir.ref<i32>
!open = !fir.ref<!fir.array<?xi32>>

acc.private.recipe @own : !int init {
^bb0(%0: !int):
  acc.yield %0 : !int
}

// CHECK-LABEL: func.func @left_alone
// CHECK-NOT: acc.map_info
// CHECK: return
func.func @left_alone(%n: !int {fir.bindc_name = "n"}, %m: memref<i32>, %size: index) {
  // expected-remark@+1 {{no map is made for 'n': its recipe makes the storage}}
  %0 = acc.private varPtr(%n : !int) recipe(@own) -> !int
  // expected-remark@+1 {{no map is made for 'n': a cache hint maps nothing}}
  %1 = acc.cache varPtr(%n : !int) -> !int
  acc.loop private(%0 : !int) cache(%1 : !int) control(%i : index) = (%size : index) to (%size : index) step (%size : index) {
    acc.yield
  } inclusiveUpperbound(array<i1: false>) seq
  // expected-remark@+1 {{no map is made for 'n': it only looks up a device address}}
  %2 = acc.use_device varPtr(%n : !int) -> !int
  // expected-remark@+1 {{no map is made for 'm': its type is not one of FIR's}}
  %3 = acc.copyin varPtr(%m : memref<i32>) name("m") -> memref<i32>
  // expected-remark@+1 {{no map is made for 'n': no map flag says 'alwaysin'}}
  %4 = acc.copyin varPtr(%n : !int) -> !int {modifiers = #acc<data_clause_modifier alwaysin>}
  // expected-remark@+1 {{no map is made for 'n': no map flag says 'alwaysout'}}
  %5 = acc.create varPtr(%n : !int) dataClause(acc_copyout) -> !int
  acc.copyout accPtr(%5 : !int) to varPtr(%n : !int) {modifiers = #acc<data_clause_modifier alwaysout>}
  // expected-remark@+1 {{no map is made for private storage: only a descriptor knows its size}}
  %6 = acc.privatize : () -> !acc.private_type<!fir.ref<!fir.box<i32>>>
  // expected-remark@+1 {{no map is made for private storage: its sizes do not match its dynamic extents}}
  %7 = acc.privatize : () -> !acc.private_type<!open>
  // expected-remark@+1 {{no map is made for private storage: the size of its element is unknown}}
  %8 = acc.privatize : () -> !acc.private_type<!fir.ref<!fir.char<1,?>>>
  return
}

func.func @mapped(%n: !int, %rest: !open) {
  // expected-remark@+1 {{'count' is mapped with flags to,from}}
  %0 = acc.copyin varPtr(%n : !int) dataClause(acc_copy) name("count") -> !int
  acc.copyout accPtr(%0 : !int) to varPtr(%n : !int) dataClause(acc_copy)
  // expected-remark@+2 {{'rest' is mapped with flags present}}
  // expected-remark@+1 {{the size of 'rest' is unknown}}
  %1 = acc.present varPtr(%rest : !open) name("rest") -> !open
  // expected-remark@+1 {{private storage is mapped with flags private}}
  %2 = acc.privatize : () -> !acc.private_type<!int>
  // expected-remark@+1 {{no map is made for private storage: it has one already}}
  %3 = acc.privatize : () -> !acc.private_type<!int>
  %4 = acc.map_info varPtr(%3 : !acc.private_type<!int>) varType(!int) descKind(none) mapFlags(private) -> !acc.private_type<!int>
  return
}

fir.global @_QMmEtotal : i32
acc.global_ctor @start {
  %0 = fir.address_of(@_QMmEtotal) : !int
  // expected-remark@+1 {{no map is made for 'total': it is not inside a function}}
  %1 = acc.create varPtr(%0 : !int) -> !int
  acc.terminator
}
