// RUN: fir-opt-py --lower-workshare --remarks-filter=. --verify-diagnostics %s | FileCheck %s

!int = !fir.ref<i32>
!heap = !fir.heap<i32>

// CHECK: func.func private @_workshare_copy_i32(
// CHECK-SAME: llvm.linkage = #llvm.linkage<internal>

// One thread allocates and frees. The others are sent the address, and compute the rest again.
// CHECK-LABEL: func @temporary(
// CHECK:       %[[SLOT:.*]] = fir.alloca !fir.heap<i32>
// CHECK-NEXT:  omp.single copyprivate(%[[SLOT]] -> @_workshare_copy_heap_i32
// CHECK-NEXT:  %[[HEAP:.*]] = fir.allocmem
// CHECK-NEXT:  fir.store %[[HEAP]] to %[[SLOT]]
// CHECK:       %[[SENT:.*]] = fir.load %[[SLOT]]
// CHECK-NEXT:  fir.convert %[[SENT]]
// CHECK-NEXT:  omp.wsloop {
// CHECK:       omp.single nowait {
// CHECK-NEXT:  fir.freemem %[[SENT]]
// CHECK:       omp.barrier
func.func @temporary(%n: index, %x: i32) {
  // expected-remark@+1 {{loops that the team shares: 1}}
  omp.workshare {
    %heap = fir.allocmem i32
    %address = fir.convert %heap : (!heap) -> !int
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
        fir.store %x to %address : !int
        omp.yield
      }
    }
    fir.freemem %heap : !heap
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @stack_slot(
// CHECK-NEXT:  %[[SLOT:.*]] = fir.alloca i32
// CHECK-NEXT:  omp.single copyprivate(%[[SLOT]] -> @_workshare_copy_i32
// CHECK:       omp.wsloop nowait {
// CHECK-NOT:   omp.barrier
func.func @stack_slot(%n: index, %x: i32, %a: !int) {
  // expected-remark@+1 {{loops that the team shares: 1}}
  omp.workshare nowait {
    %slot = fir.alloca i32
    fir.store %x to %slot : !int
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
        %0 = fir.load %slot : !int
        fir.store %0 to %a : !int
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// A FORALL's counter is the thread's own, and another thread may run the next single.
// CHECK-LABEL: func @counter(
// CHECK:       %[[COUNTER:.*]] = fir.alloca i32
// CHECK:       fir.do_loop
// CHECK-NEXT:  omp.single copyprivate(%[[COUNTER]] ->
// CHECK:       omp.wsloop nowait {
func.func @counter(%n: index, %x: i32, %a: !int) {
  omp.parallel {
    %counter = fir.alloca i32 {bindc_name = "j"}
    // expected-remark@+1 {{loops that the team shares: 1}}
    omp.workshare {
      fir.do_loop %j = %n to %n step %n {
        // expected-remark@+1 {{'j' is sent to the other threads}}
        fir.store %x to %counter : !int
        omp.workshare.loop_wrapper {
          omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
            %0 = fir.load %counter : !int
            fir.store %0 to %a : !int
            omp.yield
          }
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @barrier_before_later_work(
// CHECK:       fir.if
// CHECK-NEXT:  omp.wsloop {
// CHECK:       omp.single nowait {
func.func @barrier_before_later_work(%n: index, %x: i32, %a: !int, %b: !int, %c: i1) {
  // expected-remark@+1 {{loops that the team shares: 1}}
  omp.workshare {
    fir.if %c {
      // expected-remark@+1 {{barrier kept: the work that follows may use the same data}}
      omp.workshare.loop_wrapper {
        omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
          fir.store %x to %a : !int
          omp.yield
        }
      }
    }
    %0 = fir.load %a : !int
    fir.store %0 to %b : !int
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @in_critical(
// CHECK-NEXT:  omp.single nowait {
// CHECK-NEXT:  omp.critical {
// CHECK-NEXT:  fir.do_loop
func.func @in_critical(%n: index, %x: i32, %a: !int) {
  // expected-remark@+1 {{loops that the team shares: 0}}
  omp.workshare {
    omp.critical {
      // expected-remark@+1 {{loop not shared: only one thread comes to it}}
      omp.workshare.loop_wrapper {
        omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
          fir.store %x to %a : !int
          omp.yield
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @branches(
// CHECK-NEXT:  omp.single {
// CHECK:       fir.do_loop
func.func @branches(%n: index, %x: i32, %a: !int) {
  // expected-warning@+1 {{unstructured control flow is currently unsupported and will be serialized}}
  omp.workshare {
    cf.br ^next
  ^next:
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
        fir.store %x to %a : !int
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @slot_of_unknown_size(
// CHECK-NEXT:  omp.single {
// CHECK-NEXT:  fir.alloca
func.func @slot_of_unknown_size(%n: index) {
  // expected-remark@+1 {{run by one thread: its loops use a temporary on the stack whose size is not constant}}
  omp.workshare {
    %slot = fir.alloca !fir.array<?xi32>, %n
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
        fir.call @use(%slot) : (!fir.ref<!fir.array<?xi32>>) -> ()
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @reference(
// CHECK-NEXT:  omp.single {
func.func @reference(%n: index, %x: i32) {
  // expected-remark@+1 {{a value of type '!fir.ref<i32>' cannot be sent to the other threads}}
  omp.workshare {
    %address = fir.call @find() : () -> !int
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
        fir.store %x to %address : !int
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// Each thread would fill a part of its own copy.
// CHECK-LABEL: func @loop_fills_slot(
// CHECK:       omp.single {
// CHECK-NOT:   omp.wsloop
func.func @loop_fills_slot(%n: index, %x: i32, %a: !int) {
  %slot = fir.alloca i32
  // expected-remark@+1 {{one of its loops fills a temporary on the stack}}
  omp.workshare {
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
        fir.store %x to %slot : !int
        omp.yield
      }
    }
    %0 = fir.load %slot : !int
    fir.store %0 to %a : !int
    omp.terminator
  }
  return
}
