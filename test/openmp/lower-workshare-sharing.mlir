// RUN: fir-opt-py --lower-workshare %s | FileCheck %s

// Which barriers stay, and which of a thread's own variables are sent to the others.

!int = !fir.ref<i32>
!heap = !fir.box<!fir.heap<i32>>
!pointer = !fir.box<!fir.ptr<i32>>

// A global, a threadprivate copy and the data of an allocatable are apart.
// CHECK-LABEL: func @apart(
// CHECK-NEXT:  fir.address_of
// CHECK:       fir.if
// CHECK-NEXT:  omp.wsloop nowait {
func.func @apart(%n: index, %x: i32, %c: i1, %original: !int) {
  %global = fir.address_of(@total) : !int
  %copy = omp.threadprivate %original : !int -> !int
  %variable = fir.alloca !heap {uniq_name = "_QFapartEh"}
  %box = fir.load %variable : !fir.ref<!heap>
  %data = fir.box_addr %box : (!heap) -> !fir.heap<i32>
  omp.workshare {
    fir.if %c {
      omp.workshare.loop_wrapper {
        omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
          fir.store %x to %global : !int
          omp.yield
        }
      }
    }
    fir.store %x to %copy : !int
    fir.store %x to %data : !fir.heap<i32>
    omp.terminator
  }
  return
}

// The next work is in another nest, after code that needs no single, and a pointer may point to a target.
// CHECK-LABEL: func @through_a_pointer(
// CHECK:       fir.if
// CHECK-NEXT:  omp.wsloop {
// CHECK-NOT:   omp.single
// CHECK:       omp.wsloop nowait {
func.func @through_a_pointer(%n: index, %x: i32, %c: i1, %0: !int, %p: !fir.ref<!pointer>) {
  %a = fir.declare %0 {fortran_attrs = #fir.var_attrs<target>, uniq_name = "a"} : (!int) -> !int
  %box = fir.load %p : !fir.ref<!pointer>
  %data = fir.box_addr %box : (!pointer) -> !fir.ptr<i32>
  omp.workshare {
    fir.if %c {
      omp.workshare.loop_wrapper {
        omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
          fir.store %x to %a : !int
          omp.yield
        }
      }
    }
    %twice = arith.addi %x, %x : i32
    fir.do_loop %j = %n to %n step %n {
      omp.workshare.loop_wrapper {
        omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
          fir.store %twice to %data : !fir.ptr<i32>
          omp.yield
        }
      }
    }
    omp.terminator
  }
  return
}

// An assignment to an allocatable may move its data.
// CHECK-LABEL: func @reallocation(
// CHECK:       fir.if
// CHECK-NEXT:  omp.wsloop {
func.func @reallocation(%n: index, %x: i32, %c: i1, %h: !fir.ref<!heap>, %source: !fir.box<none>) {
  %box = fir.load %h : !fir.ref<!heap>
  %data = fir.box_addr %box : (!heap) -> !fir.heap<i32>
  omp.workshare {
    fir.if %c {
      omp.workshare.loop_wrapper {
        omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
          fir.store %x to %data : !fir.heap<i32>
          omp.yield
        }
      }
    }
    fir.call @_FortranAAssign(%h, %source) : (!fir.ref<!heap>, !fir.box<none>) -> ()
    omp.terminator
  }
  return
}

// Code after the construct reads the first variable, and nothing reads the second.
// CHECK-LABEL: func @read_later(
// CHECK:       %[[READ:.*]] = fir.alloca i32 {uniq_name = "_QFfEread"}
// CHECK:       omp.single copyprivate(%[[READ]] -> @_workshare_copy_i32 : !fir.ref<i32>) nowait {
func.func @read_later(%x: i32) {
  omp.parallel {
    %read = fir.alloca i32 {uniq_name = "_QFfEread"}
    %declared = fir.declare %read {uniq_name = "_QFfEread"} : (!int) -> !int
    %unread = fir.alloca i32 {uniq_name = "_QFfEunread"}
    omp.workshare {
      fir.store %x to %declared : !int
      fir.store %x to %unread : !int
      omp.terminator
    }
    fir.call @show(%declared) : (!int) -> ()
    omp.terminator
  }
  return
}

// Private arrays are not copied, and a loop that assigns to one is still shared.
// CHECK-LABEL: func @private_array(
// CHECK:       omp.single {
// CHECK:       omp.wsloop nowait {
func.func @private_array(%n: index, %x: i32) {
  %array = fir.alloca !fir.array<?xi32>, %n {uniq_name = "_QFfEarray"}
  %element = fir.convert %array : (!fir.ref<!fir.array<?xi32>>) -> !int
  omp.workshare {
    fir.store %x to %element : !int
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
        fir.store %x to %element : !int
        omp.yield
      }
    }
    omp.terminator
  }
  fir.call @show(%element) : (!int) -> ()
  return
}

// A temporary of unknown size cannot be sent to the other threads.
// CHECK-LABEL: func @earlier_slot_of_unknown_size(
// CHECK:       omp.single
// CHECK:       fir.do_loop
func.func @earlier_slot_of_unknown_size(%n: index, %x: i32, %a: !int) {
  %slot = fir.alloca !fir.array<?xi32>, %n
  %first = fir.convert %slot : (!fir.ref<!fir.array<?xi32>>) -> !int
  omp.workshare {
    fir.store %x to %first : !int
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
        %0 = fir.load %first : !int
        fir.store %0 to %a : !int
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
