// RUN: fir-opt-py --omp-do-concurrent-conversion=map-to=host --split-input-file --remarks-filter=. \
// RUN:   --verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: func @nest(
// CHECK-SAME: %[[N:[^:]*]]: index
// CHECK: omp.parallel {
// CHECK-NEXT: %[[SCRATCH:.*]] = fir.alloca f32
// CHECK-NEXT: %[[SLOT:.*]] = fir.alloca i32
// CHECK-NEXT: %[[I:.*]]:2 = hlfir.declare %[[SLOT]]
// CHECK-NEXT: omp.wsloop {
// CHECK-NEXT: omp.loop_nest ({{.*}}) : index = (%c1, %[[N]]) to (%[[N]], %c1) inclusive step (%c1, %c-1)
// CHECK: fir.store {{.*}} to %[[I]]#0
// CHECK: fir.call @use(%[[SCRATCH]])
// CHECK: fir.do_concurrent.loop
// CHECK: omp.yield
func.func @nest(%n: index) {
  %c1 = arith.constant 1 : index
  %back = arith.constant -1 : index
  %scratch = fir.alloca f32
  // expected-remark@+1 {{rewrote 'do concurrent' to 'parallel do'}}
  fir.do_concurrent {
    %slot = fir.alloca i32
    %i:2 = hlfir.declare %slot {uniq_name = "i"} : (!fir.ref<i32>) -> (!fir.ref<i32>, !fir.ref<i32>)
    fir.do_concurrent.loop (%a, %b) = (%c1, %n) to (%n, %c1) step (%c1, %back) {
      %narrow = fir.convert %a : (index) -> i32
      fir.store %narrow to %i#0 : !fir.ref<i32>
      fir.call @use(%scratch) : (!fir.ref<f32>) -> ()
      fir.do_concurrent {
        fir.do_concurrent.loop (%c) = (%c1) to (%b) step (%c1) {
        }
      }
    }
  }
  return
}

// CHECK-LABEL: func @index_from_outside(
// CHECK: omp.parallel {
// CHECK-NEXT: %[[OWN:.*]] = fir.alloca index
// CHECK: fir.store {{.*}} to %[[OWN]]
func.func @index_from_outside(%n: index, %i: !fir.ref<index>) {
  // expected-remark@+1 {{rewrote}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%a) = (%n) to (%n) step (%n) {
      fir.store %a to %i : !fir.ref<index>
    }
  }
  return
}

func.func @race(%n: index, %shared: !fir.ref<f32> {fir.bindc_name = "total"}) {
  // expected-warning@+1 {{stays serial: several iterations may write and read the same part of 'total'}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%a) = (%n) to (%n) step (%n) {
      %old = fir.load %shared : !fir.ref<f32>
      hlfir.assign %old to %shared : f32, !fir.ref<f32>
    }
  }
  return
}

// -----

// CHECK: omp.private {type = private} @plain.omp_0 : f32 init {
// CHECK: omp.private {type = private} @plain.omp : f32 init {
// CHECK: fir.call @prepare
// CHECK-NEXT: omp.yield(
// CHECK: dealloc
fir.local {type = local} @plain : f32 init {
^bb0(%mold: !fir.ref<f32>, %copy: !fir.ref<f32>):
  fir.call @prepare(%copy) : (!fir.ref<f32>) -> ()
  fir.yield(%copy : !fir.ref<f32>)
} dealloc {
^bb0(%copy: !fir.ref<f32>):
  fir.yield
}

// CHECK: omp.private {type = private} @initial.omp : f32{{$}}
fir.local {type = local_init} @initial : f32 copy {
^bb0(%from: !fir.ref<f32>, %to: !fir.ref<f32>):
  %value = fir.load %from : !fir.ref<f32>
  fir.store %value to %to : !fir.ref<f32>
  fir.yield(%to : !fir.ref<f32>)
}

!cell = !fir.type<cell{count:i32}>
// CHECK: omp.private {type = private} @defaults.omp : !fir.type<cell{count:i32}>{{$}}
fir.local {type = local} @defaults : !cell init {
^bb0(%mold: !fir.ref<!cell>, %copy: !fir.ref<!cell>):
  fir.call @initialize(%copy) : (!fir.ref<!cell>) -> ()
  fir.yield(%copy : !fir.ref<!cell>)
} dealloc {
^bb0(%copy: !fir.ref<!cell>):
  fir.call @destroy(%copy) : (!fir.ref<!cell>) -> ()
  fir.yield
}

// CHECK: omp.declare_reduction @add.omp : f32 init {
// CHECK-NOT: omp.declare_reduction
fir.declare_reduction @add : f32 init {
^bb0(%mold: f32):
  %zero = arith.constant 0.0 : f32
  fir.yield(%zero : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %sum = arith.addf %a, %b : f32
  fir.yield(%sum : f32)
}

// CHECK-LABEL: func @locality(
// CHECK-SAME: %[[X:[^ ]*]]: !fir.ref<f32>, %[[SUM:[^ ]*]]: !fir.ref<f32>
func.func @locality(%n: index, %x: !fir.ref<f32>, %sum: !fir.ref<f32>, %cell: !fir.ref<!cell>) {
  // CHECK: omp.wsloop private(@plain.omp %[[X]] -> %[[OWN:.*]] : !fir.ref<f32>) reduction(@add.omp %[[SUM]] -> %[[PART:.*]] : !fir.ref<f32>)
  // CHECK: fir.call @use(%[[OWN]], %[[PART]])
  // expected-remark@+1 {{rewrote}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) local(@plain %x -> %own : !fir.ref<f32>)
        reduce(@add #fir.reduce_attr<add> %sum -> %part : !fir.ref<f32>) {
      fir.call @use(%own, %part) : (!fir.ref<f32>, !fir.ref<f32>) -> ()
    }
  }
  // CHECK: omp.wsloop private(@plain.omp_0 {{.*}} reduction(@add.omp
  // expected-remark@+1 {{rewrote}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) local(@plain %x -> %own : !fir.ref<f32>)
        reduce(@add #fir.reduce_attr<add> %sum -> %part : !fir.ref<f32>) {
    }
  }
  // CHECK: omp.wsloop private(@initial.omp %[[X]] -> %[[OWN:[^,]*]], @defaults.omp %{{.*}} -> %[[CELL:[^ ]*]] :
  // CHECK-NEXT: omp.loop_nest
  // CHECK-NEXT: %[[START:.*]] = fir.load %[[X]]
  // CHECK-NEXT: fir.store %[[START]] to %[[OWN]]
  // CHECK-NEXT: fir.call @initialize(%[[CELL]])
  // CHECK-NEXT: fir.call @body
  // CHECK-NEXT: fir.call @destroy(%[[CELL]])
  // CHECK-NEXT: omp.yield
  // expected-remark@+1 {{rewrote}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n)
        local(@initial %x -> %own, @defaults %cell -> %fresh : !fir.ref<f32>, !fir.ref<!cell>) {
      fir.call @body() : () -> ()
    }
  }
  return
}

// -----

fir.local {type = local_init} @branching : f32 copy {
^bb0(%from: !fir.ref<f32>, %to: !fir.ref<f32>):
  cf.br ^bb1
^bb1:
  fir.yield(%to : !fir.ref<f32>)
}

// CHECK-LABEL: func @declined(
// CHECK-NOT: omp.
func.func @declined(%n: index, %x: !fir.ref<f32>) {
  // expected-warning@+1 {{this 'do concurrent' loop stays serial: 'branching' must run in each iteration, but has branches}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) local(@branching %x -> %own : !fir.ref<f32>) {
    }
  }
  // expected-warning@+1 {{stays serial: there is no 'fir.local' named 'missing'}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) local(@missing %x -> %own : !fir.ref<f32>) {
    }
  }
  // expected-warning@+1 {{stays serial: its index variables depend on a value from outside}}
  fir.do_concurrent {
    %slot = fir.alloca i32, %n
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
    }
  }
  // expected-warning@+1 {{stays serial: its last block does not end an iteration}}
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      fir.unreachable
    }
  }
  return
}
