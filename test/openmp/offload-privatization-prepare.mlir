// RUN: fir-opt-py --split-input-file --verify-diagnostics --omp-offload-privatization-prepare %s | FileCheck %s

!pair = !llvm.struct<(ptr, i8)>
omp.private {type = firstprivate} @pair : !pair copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
omp.private {type = private} @string : !pair init {
^bb0(%mold: !pair, %new: !pair):
  omp.yield(%mold : !pair)
} dealloc {
^bb0(%old: !pair):
  omp.yield
}

// Each run of the target has its own copy, which is freed even without a `dealloc` region.
// The copy sees the host's last store, and the host keeps its address.
// CHECK-LABEL: llvm.func @repeated(
// CHECK:       ^bb1:
// CHECK-NEXT:    %[[HOST:.*]] = llvm.getelementptr
// CHECK-NEXT:    llvm.store %arg1, %[[HOST]]
// CHECK-NEXT:    %[[SIZE:.*]] = llvm.mlir.constant(16 : i64)
// CHECK-NEXT:    %[[HEAP:.*]] = llvm.call @malloc(%[[SIZE]])
// CHECK-NEXT:    llvm.call @pair_copy(%{{.*}}, %[[HEAP]])
// CHECK-NEXT:    %[[FIELD:.*]] = llvm.getelementptr %[[HEAP]]
// CHECK-NEXT:    omp.map.info var_ptr(%[[HEAP]] {{.*}} var_ptr_ptr(%[[FIELD]] :
// CHECK-NEXT:    omp.map.info var_ptr(%[[HEAP]]
// CHECK-NEXT:    omp.target depend(taskdependout -> %[[HEAP]] : !llvm.ptr) nowait {{.*}} private(@pair %[[HEAP]] ->
// CHECK:         omp.task depend(taskdependin -> %[[HEAP]] : !llvm.ptr) {
// CHECK-NEXT:      llvm.call @free(%[[HEAP]])
llvm.func @repeated(%again: i1, %data: !llvm.ptr, %one: i64) {
  %slot = llvm.alloca %one x !pair : (i64) -> !llvm.ptr
  llvm.br ^body
^body:
  %field = llvm.getelementptr %slot[0, 0] : (!llvm.ptr) -> !llvm.ptr, !pair
  %0 = omp.map.info var_ptr(%slot : !llvm.ptr, i8) map_clauses(to) capture(ByRef) var_ptr_ptr(%field : !llvm.ptr) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%slot : !llvm.ptr, !pair) map_clauses(to) capture(ByRef) members(%0 : [0] : !llvm.ptr) -> !llvm.ptr
  llvm.store %data, %field : !llvm.ptr, !llvm.ptr
  omp.target nowait map_entries(%1 -> %a, %0 -> %b : !llvm.ptr, !llvm.ptr) private(@pair %slot -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.cond_br %again, ^body, ^end
^end:
  llvm.return
}

// One task serves both variables, and a target that is waited for keeps the shared map.
// CHECK-LABEL: llvm.func @two(
// CHECK:         %[[KEPT:.*]] = omp.map.info var_ptr(%arg0
// CHECK:         %[[NEW:.*]] = llvm.call @string_init(
// CHECK-NEXT:    llvm.store %[[NEW]]
// CHECK:         omp.task
// CHECK-NEXT:      llvm.call @string_dealloc(%[[NEW]])
// CHECK-NEXT:      llvm.call @free
// CHECK-NEXT:      llvm.call @free
// CHECK:         omp.target map_entries(%[[KEPT]] -> {{.*}} private(@pair %arg0 ->
llvm.func @two(%p: !llvm.ptr, %s: !llvm.ptr, %string: !pair) {
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, !pair) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%s : !llvm.ptr, !pair) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a, %1 -> %b : !llvm.ptr, !llvm.ptr) private(@pair %p -> %c [map_idx=0], @string %string -> %d [map_idx=1] : !llvm.ptr, !pair) {
    omp.terminator
  }
  omp.target map_entries(%0 -> %a : !llvm.ptr) private(@pair %p -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// CHECK-LABEL: llvm.func @by_copy(
// CHECK-NOT:     malloc
// CHECK:       llvm.func @pair_copy({{.*}} attributes {always_inline}
// CHECK-NOT:   llvm.func @pair_copy
llvm.func @by_copy(%p: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByCopy) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@pair %p -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = firstprivate} @own : i64 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
llvm.func @loaded(%p: !llvm.ptr) {
  // expected-error @below {{cannot safely remap address computation}}
  %inner = llvm.load %p atomic acquire {alignment = 8} : !llvm.ptr -> !llvm.ptr
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(to) capture(ByRef) var_ptr_ptr(%inner : !llvm.ptr) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@own %p -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = firstprivate} @own : i64 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
llvm.func @unrelated(%p: !llvm.ptr, %other: !llvm.ptr) {
  // expected-error @below {{cannot remap private variable address not derived from its descriptor}}
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(to) capture(ByRef) var_ptr_ptr(%other : !llvm.ptr) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@own %p -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

// expected-error @below {{'malloc' must be of type}}
llvm.func @malloc(i32) -> !llvm.ptr
omp.private {type = firstprivate} @own : i64 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
llvm.func @other_malloc(%p: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, i64) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@own %p -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

// CHECK-LABEL: func.func @still_fir(
// CHECK-NOT:     malloc
omp.private {type = firstprivate} @own : i64 copy {
^bb0(%from: !fir.ref<i64>, %to: !fir.ref<i64>):
  omp.yield(%to : !fir.ref<i64>)
}
func.func @still_fir(%p: !fir.ref<i64>) {
  %0 = omp.map.info var_ptr(%p : !fir.ref<i64>, i64) map_clauses(to) capture(ByRef) -> !fir.ref<i64>
  omp.target nowait map_entries(%0 -> %a : !fir.ref<i64>) private(@own %p -> %c [map_idx=0] : !fir.ref<i64>) {
    omp.terminator
  }
  return
}

// -----

// CHECK-LABEL: llvm.func @on_the_device(
// CHECK-NOT:     malloc
// CHECK:         llvm.return
module attributes {omp.is_target_device = true} {
  omp.private {type = firstprivate} @copied : i32 copy {
  ^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
    omp.yield(%to : !llvm.ptr)
  }
  omp.private {type = private} @fresh : i32
  llvm.func @on_the_device(%p: !llvm.ptr) {
    %0 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@copied %p -> %c [map_idx=0] : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

// CHECK-LABEL: llvm.func @original_not_read(
// CHECK-NOT:     malloc
// CHECK:         llvm.return
omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
omp.private {type = private} @fresh : i32
llvm.func @original_not_read(%p: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@fresh %p -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
omp.private {type = private} @fresh : i32
llvm.func @opaque(%p: !llvm.ptr) {
  // expected-error @below {{of unknown size}}
  %0 = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.struct<"hidden", opaque>) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@copied %p -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}
