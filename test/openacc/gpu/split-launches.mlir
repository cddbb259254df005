// RUN: fir-opt-py %s --acc-split-launches | FileCheck %s

// The loop's bound is in device memory, so the host reads it back. The value that the serial launch
// loads reaches the parallel one through scratch memory.
// CHECK-LABEL: func @time_loop
// CHECK: %[[SLOT:.*]] = acc.map_info {{.*}} mapFlags(private)
// CHECK: acc.kernel_environment dataOperands(%[[SLOT]]
// CHECK: acc.map_info {{.*}} mapFlags(to,from)
// CHECK: acc.compute_region
// CHECK: scf.for
// CHECK-NEXT: acc.compute_region
// CHECK: fir.store
// CHECK: acc.compute_region
// CHECK: scf.parallel
// CHECK-NOT: acc.compute_region
func.func @time_loop(%a_host: !fir.ref<!fir.array<8xi32>>, %steps_host: !fir.ref<index>) {
  acc.compute_region ins(%a = %a_host, %steps = %steps_host)
      : (!fir.ref<!fir.array<8xi32>>, !fir.ref<index>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %count = fir.load %steps : !fir.ref<index>
    scf.for %t = %c0 to %count step %c1 {
      %first = fir.coordinate_of %a, %c0 : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
      %v = fir.load %first : !fir.ref<i32>
      scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
        %own = fir.coordinate_of %a, %i : (!fir.ref<!fir.array<8xi32>>, index) -> !fir.ref<i32>
        fir.store %v to %own : !fir.ref<i32>
      }
    }
  } <{origin = "acc.kernels"}>
  return
}
