// RUN: fir-opt-py %s --acc-merge-loops | FileCheck %s

// CHECK-LABEL: func @deep_nest
// CHECK: %[[END:.*]] = arith.addi
// CHECK-NEXT: scf.parallel (%{{.*}}, %{{.*}}) = (%c0, %c0) to (%c8, %[[END]])
// CHECK: scf.parallel (%{{[^,]*}}) =
func.func @deep_nest(%m_host: index) {
  acc.compute_region ins(%m = %m_host)
      : (index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%k) = (%c0) to (%c8) step (%c1) {
      %end = arith.addi %m, %c1 : index
      scf.parallel (%j) = (%c0) to (%end) step (%c1) {
        scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
        }
      }
    }
  } <{origin = "acc.parallel"}>
  return
}

// The inner bound varies; the inner loop changes what is read before it; it asks for the lanes.
// CHECK-LABEL: func @left_apart
// CHECK-NOT: collapse_count
func.func @left_apart(%a_host: !fir.ref<i32>) {
  acc.compute_region ins(%a = %a_host)
      : (!fir.ref<i32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.parallel (%k) = (%c0) to (%c8) step (%c1) {
      scf.parallel (%j) = (%c0) to (%k) step (%c1) {
        %old = fir.load %a : !fir.ref<i32>
        scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
          fir.store %old to %a : !fir.ref<i32>
          scf.parallel (%l) = (%c0) to (%c8) step (%c1) {
          } {acc.par_dims = #acc<par_dims[thread_x]>}
        }
      }
    }
  } <{origin = "acc.parallel"}>
  return
}
