// RUN: fir-opt-py --omp-frontend-pipeline=do-concurrent-to-openmp=device %s | FileCheck %s
// RUN: fir-opt-py --omp-frontend-pipeline %s | FileCheck %s --check-prefix=SERIAL
// RUN: fir-opt-py --omp-do-concurrent-conversion %s 2>&1 | FileCheck %s --check-prefix=NONE

// The loop becomes a target region in time for its descriptor to be expanded, and for its callee to
// be marked before the host's functions are erased.
// CHECK: func.func private @kernel({{.*}}nohost
// CHECK: fir.box_offset
// CHECK: omp.target
// CHECK: fir.call @kernel
// SERIAL-NOT: func.func
// NONE: warning: no loop is converted unless 'map-to' is 'host' or 'device'
// NONE: fir.do_concurrent

!heap = !fir.box<!fir.heap<!fir.array<?xf32>>>

module attributes {omp.is_target_device = true} {
  func.func private @kernel(!fir.ref<!heap>) -> i1
  func.func @sweep(%n: index, %a: !fir.ref<!heap>) {
    fir.do_concurrent {
      fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
        %0 = fir.call @kernel(%a) proc_attrs<pure> : (!fir.ref<!heap>) -> i1
      }
    }
    return
  }
}
