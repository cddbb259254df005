// RUN: fir-opt-py --acc-recipe-materialization %s | fir-opt-py -o %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=GONE < %t

// GONE-NOT: {{recipe|acc.reduction }}

!row = memref<8xi32>

func.func private @use(!row)
func.func private @merge(!row, !row)

acc.reduction.recipe @most : !row reduction_operator <max> init {
^bb0(%original: !row):
  %copy = memref.alloc() : !row
  affine.for %i = 0 to 8 {
  }
  acc.yield %copy : !row
} combiner {
^bb0(%original: !row, %copy: !row):
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %c1 step %c1 {
    func.call @merge(%original, %copy) : (!row, !row) -> ()
  }
  acc.yield %original : !row
} destroy {
^bb0(%original: !row, %copy: !row):
  memref.dealloc %copy : !row
  acc.terminator
}

// CHECK-LABEL: @on_parallel
// CHECK: %[[IN:.*]] = acc.copyin varPtr(%arg0 : memref<8xi32>) bounds(%[[B:.*]]) async(%arg1 : index) dataClause(acc_reduction) implicit(true) name("top")
// CHECK-NEXT: acc.parallel dataOperands(%[[IN]] : memref<8xi32>) async(%arg1 : index) {
// CHECK-NEXT:   %[[COPY:.*]] = acc.reduction_init %[[IN]] bounds(%[[B]]) <max> : memref<8xi32> {
// CHECK-NEXT:     %[[NEW:.*]] = memref.alloc() :
// CHECK:          } {acc.par_dims = #acc<par_dims[sequential]>}
// CHECK-NEXT:     acc.yield %[[NEW]]
// CHECK-NEXT:   } {acc.par_dims = #acc<par_dims[block_x]>, acc.var_name = #acc.var_name<"top">}
// CHECK-NEXT:   call @use(%[[COPY]])
// CHECK-NEXT:   acc.reduction_combine_region %[[COPY]] into %[[IN]]
// CHECK:          call @merge(%[[IN]], %[[COPY]])
// CHECK-NEXT:     } {acc.par_dims = #acc<par_dims[sequential]>}
// CHECK-NEXT:   } {acc.par_dims = #acc<par_dims[block_x]>}
// CHECK-NEXT:   memref.dealloc %[[COPY]]
// CHECK-NEXT:   acc.yield
// CHECK-NEXT: }
// CHECK-NEXT: acc.copyout accPtr(%[[IN]] : memref<8xi32>) bounds(%[[B]]) async(%arg1 : index) to varPtr(%arg0 : memref<8xi32>) dataClause(acc_reduction) implicit(true) name("top")
func.func @on_parallel(%a: !row, %n: index) {
  %b = acc.bounds extent(%n : index)
  %r = acc.reduction varPtr(%a : !row) bounds(%b) recipe(@most) name("top") -> !row
  acc.parallel async(%n : index) reduction(%r : !row) {
    func.call @use(%r) : (!row) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: @mapped_already
// CHECK-NOT: acc.copyin
// CHECK: %[[WHOLE:.*]] = acc.present
// CHECK-NOT: acc.copyin
// CHECK: acc.reduction_init %[[WHOLE]]
// CHECK-NOT: acc.copyin
// CHECK: acc.reduction_init %[[WHOLE]]
// CHECK: %[[SAME:.*]] = acc.present
// CHECK-NOT: acc.copyin
// CHECK: acc.reduction_init %[[SAME]]
// CHECK: %[[OTHER:.*]] = acc.copyin
// CHECK-NEXT: acc.kernels dataOperands(%[[SAME]], %[[OTHER]] :
// CHECK-NEXT: acc.reduction_init %[[OTHER]]
func.func @mapped_already(%a: !row, %n: index) {
  %r = acc.reduction varPtr(%a : !row) recipe(@most) -> !row
  %whole = acc.present varPtr(%a : !row) -> !row
  acc.parallel dataOperands(%whole : !row) reduction(%r : !row) {
    acc.yield
  }
  %on_device = acc.reduction varPtr(%whole : !row) recipe(@most) -> !row
  acc.parallel dataOperands(%whole : !row) reduction(%on_device : !row) {
    acc.yield
  }

  %two = arith.constant 2 : index
  %also_two = arith.constant 2 : i32
  %b0 = acc.bounds lowerbound(%two : index) upperbound(%n : index)
  %b1 = acc.bounds lowerbound(%also_two : i32) upperbound(%n : index)
  %b2 = acc.bounds lowerbound(%two : index) extent(%n : index)
  %part = acc.present varPtr(%a : !row) bounds(%b0) -> !row
  %same = acc.reduction varPtr(%a : !row) bounds(%b1) recipe(@most) -> !row
  acc.kernels dataOperands(%part : !row) reduction(%same : !row) {
    acc.terminator
  }
  %other = acc.reduction varPtr(%a : !row) bounds(%b2) recipe(@most) -> !row
  acc.kernels dataOperands(%part : !row) reduction(%other : !row) {
    acc.terminator
  }
  return
}

// CHECK-LABEL: @one_thread
// CHECK: acc.serial
// CHECK: par_dims[sequential]>, acc.var_name
// CHECK: acc.parallel
// CHECK: par_dims[sequential]>, acc.var_name
// CHECK: acc.parallel
// CHECK: par_dims[block_x]>, acc.var_name
func.func @one_thread(%a: !row, %n: i32) {
  %one = arith.constant 1 : i32
  %r = acc.reduction varPtr(%a : !row) recipe(@most) name("top") -> !row
  acc.serial reduction(%r : !row) {
    acc.yield
  }
  acc.parallel num_gangs({%one : i32}) num_workers(%one : i32) vector_length(%one : i32)
      reduction(%r : !row) {
    acc.yield
  }
  acc.parallel num_gangs({%one : i32}, {%n : i32} [#acc.device_type<nvidia>])
      num_workers(%one : i32) vector_length(%one : i32) reduction(%r : !row) {
    acc.yield
  }
  return
}

// CHECK-LABEL: @two_exits
// CHECK-COUNT-2: cf.br ^bb3
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: acc.reduction_combine_region
// CHECK-NOT: acc.reduction_combine_region
// CHECK: acc.terminator
func.func @two_exits(%a: !row, %c: i1) {
  %r = acc.reduction varPtr(%a : !row) recipe(@most) -> !row
  acc.kernels reduction(%r : !row) {
    cf.cond_br %c, ^early, ^late
  ^early:
    acc.terminator
  ^late:
    acc.terminator
  }
  return
}

// CHECK-LABEL: @on_a_loop
// CHECK-NEXT: %[[COPY:.*]] = acc.reduction_init %arg0 <max>
// CHECK: acc.yield
// CHECK-NEXT: } {acc.var_name = #acc.var_name<"top">}
// CHECK-NEXT: arith.addi
// CHECK-NEXT: acc.loop control
// CHECK-NEXT:   call @use(%[[COPY]])
// CHECK: } independent
// CHECK-NEXT: acc.reduction_combine_region %[[COPY]] into %arg0
// CHECK: par_dims[sequential]
// CHECK-NEXT: }{{$}}
// CHECK-NEXT: memref.dealloc %[[COPY]]
func.func @on_a_loop(%a: !row, %n: index) {
  %r = acc.reduction varPtr(%a : !row) recipe(@most) name("top") -> !row
  %end = arith.addi %n, %n : index
  acc.loop reduction(%r : !row) control(%i : index) = (%n : index) to (%end : index) step (%n : index) {
    func.call @use(%r) : (!row) -> ()
    acc.yield
  } independent
  return
}

// Each run of the loop needs a fresh copy.
// CHECK-LABEL: @clause_further_out
// CHECK-NEXT: fir.do_loop
// CHECK-NEXT: acc.reduction_init
func.func @clause_further_out(%a: !row, %n: index) {
  %r = acc.reduction varPtr(%a : !row) recipe(@most) -> !row
  fir.do_loop %k = %n to %n step %n {
    acc.loop reduction(%r : !row) {
      acc.yield
    } seq unstructured
  }
  return
}

// CHECK-LABEL: @bounds_from_elsewhere
// CHECK-NOT: acc.copyin
// CHECK: acc.reduction_init
func.func @bounds_from_elsewhere(%a: !row, %b: !acc.data_bounds_ty) {
  %part = acc.present varPtr(%a : !row) bounds(%b) -> !row
  %r = acc.reduction varPtr(%a : !row) bounds(%b) recipe(@most) -> !row
  acc.parallel dataOperands(%part : !row) reduction(%r : !row) {
    acc.yield
  }
  return
}
