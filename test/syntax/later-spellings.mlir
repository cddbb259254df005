// A file is printed with the changes that it used, and a flag asks for none, main's or all.
// RUN: fir-opt-py %s | FileCheck %s --check-prefix=AUTO
// RUN: fir-opt-py %s --syntax=latest | FileCheck %s --check-prefix=LATEST
// RUN: fir-opt-py %s --syntax=latest | fir-opt-py | FileCheck %s --check-prefix=LATEST
// RUN: fir-opt-py %s --syntax=latest --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: fir-opt-py %s --syntax=latest --mlir-print-op-generic | fir-opt-py --syntax=22 | FileCheck %s --check-prefix=OLD
// RUN: fir-opt-py %s --syntax=latest | fir-opt-py --syntax=22 | FileCheck %s --check-prefix=OLD
// RUN: fir-opt-py %s --syntax=latest | fir-opt-py --syntax=main | FileCheck %s --check-prefix=MAIN

// People type one space after `dataClause =`, so by itself that shows no change.
// AUTO: @g {acc.declare = #acc.declare<dataClause =  acc_create>, alignment = 8 : i64, section = "s"}
// OLD: fir.global internal @g {acc.declare = {{.*}}, alignment = 8 : i64, section = "s"}
// LATEST: @g <{alignment = 8 : i64, section = "s"}> {acc.declare = #acc.declare<dataClause = acc_create>}
// GENERIC: "fir.global"() <{alignment = 8 : i64, linkage = #fir.linkage<internal>, section = "s",
fir.global internal @g {acc.declare = #acc.declare<dataClause = acc_create>, alignment = 8, section = "s"} : f32

// OLD: note = "#omp<clause_requires none>", omp.declare_target = #omp.declaretarget<device_type = (any)>, omp.requires = #omp<clause_requires none>
// MAIN: #omp.declaretarget<device_type = (any)>, omp.requires = #omp<clause_requires none>
// LATEST: note = "#omp<clause_requires none>", omp.declare_target = #omp.declaretarget<device_type = any>, omp.requires = #omp.clause_requires<none>
func.func @f(%p: !llvm.ptr, %n: i32) attributes {note = "#omp<clause_requires none>", omp.declare_target = #omp.declaretarget<device_type = (any)>, omp.requires = #omp<clause_requires none>} {
  // AUTO: fir.alloca f32 {bindc_name = "x"}
  // LATEST: fir.alloca f32 <{bindc_name = "x"}>
  %x = fir.alloca f32 {bindc_name = "x"}
  // AUTO: fir.declare %0 uniq_name("x") :
  // OLD: fir.declare %0 {uniq_name = "x"} :
  // MAIN: fir.declare %0 {uniq_name = "x"} :
  %0 = fir.declare %x uniq_name("x") : (!fir.ref<f32>) -> !fir.ref<f32>
  // AUTO: -> !fir.ref<f32> {dataClause = #acc<data_clause acc_copy>}
  // MAIN: dataClause(acc_copy) ->
  // GENERIC: dataClause = #acc.data_clause<acc_copy>
  %1 = acc.copyin varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32> {dataClause = #acc<data_clause acc_copy>}
  // AUTO: map_clauses(attach_none, ref_ptr_ptee) capture(ByRef) -> !llvm.ptr {name = "p"}
  // LATEST: map_clauses(attach_never, ref_ptr, ref_ptee) capture(ByRef) name("p") ->
  // GENERIC: map_type = #omp.clause_map_flags<attach_never|ref_ptr|ref_ptee>
  // OLD: map_clauses(attach_none, ref_ptr, ref_ptee) capture(ByRef) -> !llvm.ptr {name = "p"}
  %2 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(attach_none, ref_ptr_ptee) capture(ByRef) -> !llvm.ptr {name = "p"}
  // LATEST: linear(%arg0 : !llvm.ptr = %arg1 : i32) linear_var_types([i32])
  // OLD: linear(%arg0 = %arg1 : !llvm.ptr)
  omp.simd linear(%p = %n : !llvm.ptr) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  } {linear_var_types = [i32]}
  // LATEST: llvm.store %arg1, %arg0 <alignment = 4> :
  // OLD: llvm.store %arg1, %arg0 {alignment = 4 : i64} :
  llvm.store %n, %p {alignment = 4} : i32, !llvm.ptr
  return
}
