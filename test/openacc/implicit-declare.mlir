// RUN: fir-opt-py --acc-implicit-declare %s | FileCheck %s

!int = !fir.ref<i32>
!cell = !fir.type<_QMmTcell{id:i32}>
!wall = !fir.type<_QMmTwall{id:i32}>
// CHECK: fir.global @mapped : i32
fir.global @mapped : i32
// CHECK: memref.global @buffer : memref<i32>{{$}}
memref.global @buffer : memref<i32>
// CHECK: fir.global @table {acc.declare = #acc.declare<dataClause = acc_copyin>}
fir.global @table constant : i32
// CHECK: fir.global @created {acc.declare = #acc.declare<dataClause = acc_create>}
fir.global @created {acc.declare = #acc.declare<dataClause = acc_create>} : !fir.ptr<i32> {
  %0 = fir.address_of(@pointee) : !int
  %1 = fir.convert %0 : (!int) -> !fir.ptr<i32>
  fir.has_value %1 : !fir.ptr<i32>
}
// CHECK: fir.global @pointee {acc.declare
fir.global @pointee : i32
// CHECK: fir.global @in_routine {acc.declare
fir.global @in_routine : i32
// CHECK: fir.global @in_recipe {acc.declare
fir.global @in_recipe : i32
// CHECK: fir.global @in_unused_recipe : i32
fir.global @in_unused_recipe : i32
// CHECK: fir.global @_QMmE.dt.cell {acc.declare
fir.global @_QMmE.dt.cell : !fir.ptr<i32> {
  %self = fir.address_of(@_QMmE.dt.cell) : !int
  %0 = fir.address_of(@_QMmE.n.cell) : !int
  %1 = fir.convert %0 : (!int) -> !fir.ptr<i32>
  fir.has_value %1 : !fir.ptr<i32>
}
// CHECK: fir.global @_QMmE.n.cell {acc.declare
fir.global @_QMmE.n.cell : i32
// CHECK: fir.global @_QMmEXdtXwall {acc.declare
fir.global @_QMmEXdtXwall : i32

acc.private.recipe @used : !int init {
^bb0(%original: !int):
  %0 = fir.address_of(@in_recipe) : !int
  acc.yield %0 : !int
}
acc.private.recipe @unused : !int init {
^bb0(%original: !int):
  %0 = fir.address_of(@in_unused_recipe) : !int
  acc.yield %0 : !int
}

acc.routine @r func(@routine) seq
func.func @routine() attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  fir.address_of(@in_routine) : !int
  fir.alloca !fir.array<2x!cell>
  fir.alloca i32
  fir.type_desc !wall
  return
}

// CHECK-LABEL: func.func @kernel(%{{.*}}>) {
// CHECK:       fir.address_of(@mapped)
// CHECK-NEXT:  memref.get_global @buffer
// CHECK-NEXT:  acc.serial
// CHECK-NEXT:  fir.address_of(@table)
// CHECK-NEXT:  fir.address_of(@created)
// CHECK-NEXT:  fir.address_of(@kernel)
// CHECK-NEXT:  fir.address_of(@undefined)
func.func @kernel(%x: !int) {
  %own = acc.private varPtr(%x : !int) recipe(@used) -> !int
  acc.serial private(%own : !int) {
    fir.address_of(@table) : !int
    fir.address_of(@mapped) : !int
    memref.get_global @buffer : memref<i32>
    fir.address_of(@created) : !int
    fir.address_of(@kernel) : (!int) -> ()
    fir.address_of(@undefined) : !int
    acc.yield
  }
  return
}
