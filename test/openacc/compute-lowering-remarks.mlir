// RUN: fir-opt-py --acc-compute-lowering --remarks-filter=. --verify-diagnostics %s
// RUN: fir-opt-py --acc-compute-lowering --mlir-pass-statistics %s -o /dev/null 2>&1 | FileCheck %s

// CHECK-DAG: 2 compute constructs lowered
// CHECK-DAG: 6 loops lowered
// CHECK-DAG: 1 independent loops left sequential

func.func @remarks(%n: index, %grid: !fir.ref<f32> {fir.bindc_name = "grid"}) {
  %c4 = arith.constant 4 : index
  // expected-remark@+3 {{'default' has no effect from here on; 'acc-implicit-data' reads it}}
  // expected-remark@+2 {{'acc.parallel' becomes a compute region that takes 'grid'}}
  // expected-warning@+1 {{no clause maps 'grid'}}
  acc.parallel {
    %row = fir.alloca index {bindc_name = "row"}
    %column = fir.alloca index {bindc_name = "column"}
    // expected-remark@+2 {{the loop over 'row' and 'column' is not tiled; run 'acc-loop-tiling' first}}
    // expected-remark@+1 {{the loop over 'row' and 'column' becomes 'scf.parallel' [block_x]}}
    acc.loop gang tile({%c4 : index, %c4 : index})
        control(%i : index, %j : index) = (%n, %n : index, index) to (%n, %n : index, index) step (%n, %n : index, index) {
      fir.store %i to %row : !fir.ref<index>
      fir.store %j to %column : !fir.ref<index>
      acc.yield
    } independent
    %near = acc.cache varPtr(%grid : !fir.ref<f32>) name("grid") -> !fir.ref<f32>
    // expected-remark@+3 {{the hint to cache 'grid' no longer belongs to a loop}}
    // expected-remark@+2 {{the size in 'vector' is not used: the loop is not in 'acc.kernels'}}
    // expected-remark@+1 {{the loop becomes 'scf.for' [block_x, thread_x]}}
    acc.loop gang({static=%n : index}) vector(%c4 : index) cache(%near : !fir.ref<f32>)
        control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } auto_
    // expected-remark@+1 {{the loop has no induction variable, so its work is not shared}}
    acc.loop {
      acc.yield
    } independent unstructured
    // expected-remark@+1 {{the loop becomes 'scf.execute_region'}}
    acc.loop {
      acc.yield
    } seq unstructured
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue present>}

  // expected-remark@+1 {{'acc.kernels' becomes a compute region}}
  acc.kernels num_workers(%n : index) {
    // expected-remark@+2 {{the size in 'gang' is not used: it is not a constant}}
    // expected-remark@+1 {{becomes 'scf.parallel' [block_x]}}
    acc.loop gang({num=%n : index})
        control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
    // expected-remark@+2 {{the size in 'worker' is not used: the construct or an earlier loop gives another}}
    // expected-remark@+1 {{becomes 'scf.parallel' [thread_y]}}
    acc.loop worker(%c4 : index)
        control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
    acc.terminator
  }
  return
}
