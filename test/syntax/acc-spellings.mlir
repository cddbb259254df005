// Whatever both spellings can say gives the same module.

// DEFINE: %{same} = fir-opt-py --mlir-print-op-generic %t.in -o %t.want && \
// DEFINE:   fir-opt-py --syntax=main %t.in | fir-opt-py --syntax=22 --mlir-print-op-generic | diff - %t.want && \
// DEFINE:   fir-opt-py --syntax=main --mlir-print-op-generic %t.in | fir-opt-py --syntax=22 --mlir-print-op-generic | diff - %t.want
// RUN: cat %S/ops/acc-data.mlir %S/ops/acc-constructs.mlir %S/ops/acc-directives.mlir %S/acc-device-lists.mlir > %t.in
// RUN: %{same}

// RUN: fir-opt-py --split-input-file %s | FileCheck %s
// RUN: fir-opt-py --split-input-file --syntax=main --mlir-print-op-generic %s | FileCheck %s --check-prefix=GENERIC

// LLVM 22's environment stays in its spelling, though it is held in main's layout.
// CHECK-LABEL: @environment_22
// CHECK: acc.kernel_environment async wait({devnum: %arg0 : i32, %arg1 : i64}) {
// GENERIC: "acc.kernel_environment"(%arg0, %arg1) <{asyncOnly, operandSegmentSizes = array<i32: 0, 0, 1, 1>}>
func.func @environment_22(%device: i32, %queue: i64) {
  acc.kernel_environment async wait({devnum: %device : i32, %queue : i64}) {
  }
  return
}

// -----
// CHECK-LABEL: @environment_main
// CHECK: acc.kernel_environment async wait_devnum(%arg0 : i32) wait(%arg1 : i64) {
// GENERIC: "acc.kernel_environment"(%arg0, %arg1) <{asyncOnly, operandSegmentSizes = array<i32: 0, 0, 1, 1>}>
func.func @environment_main(%device: i32, %queue: i64) {
  acc.kernel_environment wait(%queue : i64) async wait_devnum(%device : i32) {
  }
  return
}

// -----
// One clause of main's makes the whole output main's.
// CHECK-LABEL: @mixed
// CHECK-NEXT: acc.create varPtr(%arg0 : !fir.ref<i8>) implicit(true) name("a") ->
// CHECK-NEXT: acc.create varPtr(%arg0 : !fir.ref<i8>) name("b") ->
func.func @mixed(%x: !fir.ref<i8>) {
  %0 = acc.create varPtr(%x : !fir.ref<i8>) -> !fir.ref<i8> {name = "a", implicit = true}
  %1 = acc.create varPtr(%x : !fir.ref<i8>) name("b") structured(true) dataClause(acc_create) -> !fir.ref<i8>
  return
}

// -----
// CHECK-LABEL: @modifiers
// CHECK-COUNT-4: <modifiers = [zero,capture]> ->
// CHECK-NEXT: acc.create varPtr(%arg0 : !fir.ref<i8>) ->
func.func @modifiers(%x: !fir.ref<i8>) {
  %0 = acc.create varPtr(%x : !fir.ref<i8>) <modifiers = [capture, zero]> -> !fir.ref<i8>
  %1 = acc.create varPtr(%x : !fir.ref<i8>) <modifiers = "zero,capture"> -> !fir.ref<i8>
  %2 = acc.create varPtr(%x : !fir.ref<i8>) <{modifiers = #acc<data_clause_modifier zero,capture>}> -> !fir.ref<i8>
  %3 = acc.create varPtr(%x : !fir.ref<i8>) -> !fir.ref<i8> {modifiers = #acc<data_clause_modifier zero,capture>}
  %4 = acc.create varPtr(%x : !fir.ref<i8>) <modifiers = [none]> -> !fir.ref<i8>
  return
}

// -----
// Earlier versions of main had these ops' own attributes in the dictionary.
// A file that has dimensions in brackets is printed so.
// CHECK-LABEL: @earlier
// CHECK-NEXT: acc.par_width par_dim(#acc.par_dim<block_x>)
// CHECK-NEXT: acc.privatize [#acc<par_dims[thread_x]>] :
// CHECK-NEXT: acc.privatize [#acc<par_dims[thread_y]>] :
// CHECK-NEXT: acc.reduction_accumulate %arg0 to %arg1 <add> par_dims(#acc<par_dims[thread_x]>) : i8 -> memref<i8>{{$}}
// CHECK-COUNT-2: acc.gpu_shared_memory <num_copies = 1, static_upper_bound_bytes = 4> :
// CHECK: } <{origin = "acc.serial"}> {note}
func.func @earlier(%v: i8, %m: memref<i8>) {
  %0 = acc.par_width {par_dim = #acc.par_dim<block_x>}
  %1 = acc.privatize [#acc<par_dims[thread_x]>] : () -> !acc.private_type<memref<i8>>
  %2 = acc.privatize() {par_dims = #acc<par_dims[thread_y]>} : () -> !acc.private_type<memref<i8>>
  acc.reduction_accumulate %v to %m <add> : i8 -> memref<i8> {par_dims = #acc<par_dims[thread_x]>}
  %3 = acc.gpu_shared_memory {num_copies = 1, static_upper_bound_bytes = 4} : () -> memref<i8, #gpu.address_space<workgroup>>
  %4 = acc.gpu_shared_memory() <{static_upper_bound_bytes = 4 : i64, num_copies = 1 : i64}> : () -> memref<i8, #gpu.address_space<workgroup>>
  acc.compute_region {
  } {origin = "acc.serial", note}
  return
}
