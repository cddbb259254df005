// RUN: fir-opt-py --acc-implicit-data %s | FileCheck %s

!row = !fir.ref<!fir.array<4xf32>>
!box = !fir.box<!fir.array<4xf32>>
!heap = !fir.box<!fir.heap<f32>>
fir.global @table : !fir.array<4xf32>

// CHECK-LABEL: func.func @aliases
// CHECK:       %[[PART:.*]] = acc.bounds
// CHECK:       acc.data
// CHECK-NEXT:  acc.present varPtr(%{{.*}}) bounds(%[[PART]]) {{.*}}name = "a"
// CHECK-NEXT:  %[[MAYBE:.*]] = acc.nocreate {{.*}}name = "table"
// CHECK-NEXT:  acc.deviceptr {{.*}}implicit = true
// CHECK-NEXT:  acc.copyin var(
// CHECK:       acc.delete accPtr(%[[MAYBE]] {{.*}}acc_no_create
func.func @aliases(%argument: !row, %n: index) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %a = fir.declare %argument(%shape) {uniq_name = "a"} : (!row, !fir.shape<1>) -> !row
  %box = fir.embox %a(%shape) : (!row, !fir.shape<1>) -> !box
  %slice = fir.slice %n, %n, %n : (index, index, index) -> !fir.slice<1>
  %section = fir.embox %a(%shape) [%slice] : (!row, !fir.shape<1>, !fir.slice<1>) -> !box
  %table = fir.address_of(@table) : !row
  %again = fir.address_of(@table) : !row
  %local = fir.alloca f32
  %view = fir.convert %local : (!fir.ref<f32>) -> !fir.ptr<f32>
  %part = acc.bounds extent(%n : index)
  %0 = acc.copyin var(%box : !box) bounds(%part) -> !box
  %1 = acc.nocreate varPtr(%table : !row) -> !row
  %2 = acc.deviceptr varPtr(%local : !fir.ref<f32>) -> !fir.ref<f32>
  acc.data dataOperands(%0, %1, %2 : !box, !row, !fir.ref<f32>) {
    acc.serial {
      fir.call @use(%a, %again, %view, %section) : (!row, !row, !fir.ptr<f32>, !box) -> ()
      acc.yield
    }
    acc.terminator
  }
  return
}

// A descriptor is not its data, and nothing is known of what a pointer in memory leads to.
// CHECK-LABEL: func.func @descriptors
// CHECK:       acc.present var(
// CHECK-NEXT:  acc.copyin varPtr(%arg0
// CHECK-NEXT:  acc.copyin varPtr(%{{.*}} : !fir.ref<!fir.array<4xf32>>)
// CHECK-NEXT:  acc.present varPtr({{.*}}name = "up"
func.func @descriptors(%p: !fir.ref<!heap>, %q: !fir.llvm_ptr<!row>) {
  %first = fir.load %p : !fir.ref<!heap>
  %second = fir.load %p : !fir.ref<!heap>
  %one = fir.load %q : !fir.llvm_ptr<!row>
  %other = fir.load %q : !fir.llvm_ptr<!row>
  %cell = fir.call @cell() : () -> !fir.ref<f32>
  %up = fir.declare %cell {fortran_attrs = #fir.var_attrs<host_assoc>, uniq_name = "up"} : (!fir.ref<f32>) -> !fir.ref<f32>
  %boxed = fir.embox %up : (!fir.ref<f32>) -> !fir.box<f32>
  %0 = acc.create var(%first : !heap) -> !heap
  %1 = acc.create varPtr(%one : !row) -> !row
  %2 = acc.create var(%boxed : !fir.box<f32>) -> !fir.box<f32>
  acc.serial dataOperands(%0, %1, %2 : !heap, !row, !fir.box<f32>) {
    fir.call @use(%second, %p, %other, %up) : (!heap, !fir.ref<!heap>, !row, !fir.ref<f32>) -> ()
    acc.yield
  }
  return
}

// A `declare` counts only where every path goes on to its end.
// CHECK-LABEL: func.func @declared
// CHECK:       acc.copyin {{.*}}implicit = true
// CHECK:       ^bb1:
// CHECK-NEXT:  acc.present
func.func @declared(%a: !row, %stop: i1) {
  %0 = acc.create varPtr(%a : !row) -> !row
  %token = acc.declare_enter dataOperands(%0 : !row)
  acc.serial {
    fir.call @use(%a) : (!row) -> ()
    acc.yield
  }
  cf.cond_br %stop, ^stopped, ^going
^going:
  acc.serial {
    fir.call @use(%a) : (!row) -> ()
    acc.yield
  }
  cf.br ^end
^end:
  acc.declare_exit token(%token) dataOperands(%0 : !row)
  return
^stopped:
  fir.unreachable
}

// CHECK-LABEL: func.func @cuda
// CHECK:       acc.deviceptr {{.*}}name = "d"
// CHECK-NOT:   acc.copyout
func.func @cuda(%a: !fir.ref<f32>) {
  %d = fir.declare %a {data_attr = #cuf.cuda<device>, uniq_name = "d"} : (!fir.ref<f32>) -> !fir.ref<f32>
  acc.serial {
    fir.load %d : !fir.ref<f32>
    acc.yield
  }
  return
}

// To attach a pointer does not map it.
// CHECK-LABEL: func.func @attached
// CHECK:       acc.copyin varPtr(%arg0 {{.*}}implicit = true
func.func @attached(%p: !fir.ref<!heap>) {
  %0 = acc.attach varPtr(%p : !fir.ref<!heap>) -> !fir.ref<!heap>
  acc.serial dataOperands(%0 : !fir.ref<!heap>) {
    fir.load %p : !fir.ref<!heap>
    acc.yield
  }
  return
}
