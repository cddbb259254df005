// RUN: fir-opt-py --acc-implicit-data --split-input-file %s | FileCheck %s
// RUN: fir-opt-py --acc-implicit-data=enable-implicit-reduction-copy=false --split-input-file %s \
// RUN:   | FileCheck %s --check-prefix=OFF

// CHECK:      acc.firstprivate.recipe @firstprivatization_ref_f32 : !fir.ref<f32> init
// CHECK:      fir.alloca f32
// CHECK:      copy {
// CHECK:      fir.store
// CHECK-NOT:  acc.firstprivate.recipe
// CHECK:      func.func @scalars
// CHECK:      %[[OWN:.*]] = acc.firstprivate {{.*}} recipe(@firstprivatization_ref_f32) {{.*}}implicit = true, name = "x"
// CHECK:      acc.parallel firstprivate(%[[OWN]] :
// CHECK-NEXT: fir.load %[[OWN]]
// CHECK:      acc.firstprivate {{.*}} recipe(@firstprivatization_ref_f32)
// CHECK:      %[[IN:.*]] = acc.copyin {{.*}}acc_copy>, implicit = true, name = "x"
// CHECK:      acc.kernels dataOperands(%[[IN]] :
// CHECK:      acc.copyout accPtr(%[[IN]] :
func.func @scalars() {
  %x = fir.alloca f32 {bindc_name = "x"}
  acc.parallel {
    fir.load %x : !fir.ref<f32>
    acc.yield
  }
  acc.serial {
    fir.load %x : !fir.ref<f32>
    acc.yield
  }
  acc.kernels {
    fir.load %x : !fir.ref<f32>
    acc.terminator
  }
  return
}

// -----

// Each type has its recipe, even where Flang gives two types one name.
// CHECK-DAG: @firstprivatization_ref_f16 : !fir.ref<f16>
// CHECK-DAG: @firstprivatization_ref_f16_ : !fir.ref<bf16>
// CHECK-DAG: @firstprivatization_ptr_z64 :
// CHECK-DAG: @firstprivatization_heap_l8 :
// CHECK-DAG: @firstprivatization_ref_idx :
// CHECK-DAG: @firstprivatization_llvmptr_i8 :
// CHECK-DAG: @firstprivatization_memref_i32_ :
// CHECK-DAG: memref.copy
// CHECK:     func.func @types
func.func @types(%a: !fir.ref<f16>, %b: !fir.ref<bf16>, %c: !fir.ptr<complex<f64>>,
    %d: !fir.heap<!fir.logical<1>>, %e: !fir.ref<index>, %f: !fir.llvm_ptr<i8>, %g: memref<i32>) {
  acc.serial {
    fir.call @use(%a, %b, %c, %d, %e, %f, %g) : (!fir.ref<f16>, !fir.ref<bf16>, !fir.ptr<complex<f64>>,
        !fir.heap<!fir.logical<1>>, !fir.ref<index>, !fir.llvm_ptr<i8>, memref<i32>) -> ()
    acc.yield
  }
  return
}

// -----

!row = !fir.ref<!fir.array<4xf32>>
// CHECK-LABEL: func.func @defaults
// CHECK:       %[[HERE:.*]] = acc.present {{.*}}acc.from_default
// CHECK:       acc.delete accPtr(%[[HERE]] :
// CHECK:       acc.copyin varPtr(%{{.*}} : memref<4xf32>)
// CHECK:       acc.copyout
// CHECK-NEXT:  acc.serial {
func.func @defaults(%a: !row, %m: memref<4xf32>) {
  acc.data {
    acc.parallel {
      fir.call @use(%a) : (!row) -> ()
      acc.yield
    }
    acc.terminator
  } attributes {defaultAttr = #acc<defaultvalue present>}
  acc.parallel {
    fir.call @use(%m) : (memref<4xf32>) -> ()
    acc.yield
  }
  acc.serial {
    fir.call @use(%a) : (!row) -> ()
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}

// -----

!int = !fir.ref<i32>
acc.private.recipe @own : !int init {
^bb0(%original: !int):
  acc.yield %original : !int
}
acc.reduction.recipe @add : !int reduction_operator <add> init {
^bb0(%original: !int):
  acc.yield %original : !int
} combiner {
^bb0(%original: !int, %copy: !int):
  acc.yield %original : !int
}
// CHECK-LABEL: func.func @only_in_clauses
// CHECK-NEXT:  acc.copyin varPtr(%arg1 {{.*}}acc_reduction>
// CHECK-NEXT:  acc.parallel dataOperands
// OFF-LABEL:   func.func @only_in_clauses
// OFF-NEXT:    acc.firstprivate varPtr(%arg1
func.func @only_in_clauses(%i: !int, %sum: !int) {
  acc.parallel {
    acc.private varPtr(%i : !int) recipe(@own) -> !int
    acc.reduction varPtr(%sum : !int) recipe(@add) -> !int
    acc.yield
  }
  return
}

// -----

!grid = !fir.ref<!fir.array<?x?xf32>>
!box = !fir.box<!fir.array<?x?xf32>>
// CHECK-LABEL: func.func @sizes
// CHECK:       %[[ROWS:.*]] = acc.bounds {{.*}} extent(%arg1 : index) {{.*}} startIdx(%c1
// CHECK:       %[[COLUMNS:.*]] = acc.bounds {{.*}} extent(%arg2 : index)
// CHECK:       acc.copyin {{.*}} bounds(%[[ROWS]], %[[COLUMNS]]) {{.*}}name = "plain"
// CHECK:       acc.bounds {{.*}} extent(%arg1 : index) {{.*}} startIdx(%arg2
// CHECK:       acc.copyin {{.*}} bounds({{.*}}name = "shifted"
// CHECK:       acc.bounds {{.*}}strideInBytes = true
// CHECK:       acc.copyin {{.*}} bounds({{.*}}name = "boxed"
// CHECK-NEXT:  acc.copyin varPtr(%arg4 : {{[^)]*}}) ->
func.func @sizes(%a: !grid, %n: index, %m: index, %box: !box {fir.bindc_name = "boxed"}, %b: !grid) {
  %shape = fir.shape %n, %m : (index, index) -> !fir.shape<2>
  %shift = fir.shape_shift %m, %n, %m, %n : (index, index, index, index) -> !fir.shapeshift<2>
  %other = fir.call @make() : () -> !grid
  %plain = fir.declare %a(%shape) {uniq_name = "_QFsEplain"} : (!grid, !fir.shape<2>) -> !grid
  %shifted = fir.declare %other(%shift) {uniq_name = "_QMmEshifted"} : (!grid, !fir.shapeshift<2>) -> !grid
  %boxed = fir.box_addr %box : (!box) -> !grid
  acc.serial {
    fir.call @use(%plain, %shifted, %boxed, %b) : (!grid, !grid, !grid, !grid) -> ()
    acc.yield
  }
  return
}

// -----

!cell = !fir.type<cell{id:i32,mass:f32}>
!cells = !fir.ref<!fir.array<4x!cell>>
// A part is no scalar, and its whole is mapped first and unmapped last.
// CHECK-LABEL: func.func @parts
// CHECK:       %[[WHOLE:.*]] = acc.copyin {{.*}}name = "cells"}
// CHECK-NEXT:  %[[ID:.*]] = acc.copyin {{.*}}name = "given"}
// CHECK-NEXT:  %[[MASS:.*]] = acc.copyin {{.*}}name = "cells(2)%mass"}
// CHECK-NEXT:  %[[OTHER:.*]] = acc.copyin {{.*}}name = "cells(?)%id"}
// CHECK-NEXT:  acc.serial dataOperands(%[[WHOLE]], %[[ID]], %[[MASS]], %[[OTHER]] :
// CHECK:       acc.delete accPtr(%[[ID]]
// CHECK-NEXT:  acc.copyout accPtr(%[[WHOLE]]
func.func @parts(%i: index) {
  %two = arith.constant 2 : index
  %cells = fir.alloca !fir.array<4x!cell> {bindc_name = "cells"}
  %second = hlfir.designate %cells (%two) : (!cells, index) -> !fir.ref<!cell>
  %id = fir.coordinate_of %second, id : (!fir.ref<!cell>) -> !fir.ref<i32>
  %mass = fir.coordinate_of %second, mass : (!fir.ref<!cell>) -> !fir.ref<f32>
  %some = hlfir.designate %cells (%i) : (!cells, index) -> !fir.ref<!cell>
  %other = hlfir.designate %some{"id"} : (!fir.ref<!cell>) -> !fir.ref<i32>
  %given = acc.copyin varPtr(%id : !fir.ref<i32>) -> !fir.ref<i32> {name = "given"}
  acc.serial dataOperands(%given : !fir.ref<i32>) {
    fir.call @use(%mass, %other, %cells, %given) : (!fir.ref<f32>, !fir.ref<i32>, !cells, !fir.ref<i32>) -> ()
    acc.yield
  }
  acc.delete accPtr(%given : !fir.ref<i32>) {dataClause = #acc<data_clause acc_copyin>}
  return
}

// -----

!open = !fir.ref<!fir.array<?xf32>>
// The extents of a shape from elsewhere are not known.
// CHECK-LABEL: func.func @foreign_shape
// CHECK:       acc.copyin varPtr(%{{[^)]*}}) -> {{.*}}name = "a"
func.func @foreign_shape(%argument: !open, %shape: !fir.shape<1>) {
  %a = fir.declare %argument(%shape) {uniq_name = "a"} : (!open, !fir.shape<1>) -> !open
  acc.serial {
    fir.call @use(%a) : (!open) -> ()
    acc.yield
  }
  return
}

// The whole is the first operand, but its op cannot go above its bounds.
// CHECK-LABEL: func.func @late_bounds
// CHECK:       %[[PART:.*]] = acc.copyin {{.*}}name = "part"
// CHECK:       acc.bounds
// CHECK-NEXT:  %[[WHOLE:.*]] = acc.copyin {{.*}}name = "a"
// CHECK-NEXT:  acc.serial dataOperands(%[[WHOLE]], %[[PART]] :
func.func @late_bounds(%argument: !open, %n: index) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %a = fir.declare %argument(%shape) {uniq_name = "a"} : (!open, !fir.shape<1>) -> !open
  %element = fir.array_coor %a(%shape) %n : (!open, !fir.shape<1>, index) -> !fir.ref<f32>
  %part = acc.copyin varPtr(%element : !fir.ref<f32>) -> !fir.ref<f32> {name = "part"}
  acc.serial dataOperands(%part : !fir.ref<f32>) {
    fir.call @use(%a) : (!open) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @view_of_clause
// CHECK:       acc.copyin {{.*}}implicit = true, name = "given"
func.func @view_of_clause(%a: !open) {
  %given = acc.create varPtr(%a : !open) -> !open {name = "given"}
  %view = fir.convert %given : (!open) -> !fir.ref<!fir.array<4xf32>>
  acc.serial {
    fir.call @use(%view) : (!fir.ref<!fir.array<4xf32>>) -> ()
    acc.yield
  }
  return
}

!any = !fir.class<none>
!code = !fir.ref<!fir.boxproc<() -> ()>>
// CHECK-LABEL: func.func @polymorphic_and_procedure
// CHECK:       acc.copyin var({{.*}}name = "any"
// CHECK-NEXT:  acc.copyin varPtr({{.*}}name = "code"
func.func @polymorphic_and_procedure(%first: !any, %second: !code) {
  %any = fir.declare %first {uniq_name = "any"} : (!any) -> !any
  %code = fir.declare %second {uniq_name = "code"} : (!code) -> !code
  acc.serial {
    fir.call @use(%any, %code) : (!any, !code) -> ()
    acc.yield
  }
  return
}
