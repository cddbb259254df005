// RUN: fir-opt-py --cuf-pipeline --split-input-file --verify-diagnostics %s | FileCheck %s

// The widest elements come first, so no array needs padding.
// CHECK-LABEL: gpu.func @mixed(
// CHECK:       cuf.shared_memory[%c0{{.*}}] !fir.array<?xf64>
// CHECK:       %[[WORDS:.*]] = cuf.shared_memory[%{{[0-9]+}} : i32] !fir.array<?xi32>
// CHECK:       cuf.shared_memory[%{{[0-9]+}} : i32] !fir.array<?xi8>
func.func @mixed(%n: index) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %0 = cuf.shared_memory !fir.array<?xi8>, %n : index -> !fir.ref<!fir.array<?xi8>>
  %bytes = fir.declare %0(%shape) {uniq_name = "bytes"} : (!fir.ref<!fir.array<?xi8>>, !fir.shape<1>) -> !fir.ref<!fir.array<?xi8>>
  %words = cuf.shared_memory !fir.array<?xi32>, %n : index -> !fir.ref<!fir.array<?xi32>>
  %wide = cuf.shared_memory !fir.array<?xf64>, %n : index -> !fir.ref<!fir.array<?xf64>>
  fir.call @use(%bytes, %words, %wide) : (!fir.ref<!fir.array<?xi8>>, !fir.ref<!fir.array<?xi32>>, !fir.ref<!fir.array<?xf64>>) -> ()
  return
}

// -----

func.func @used_in_between(%n: index) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  %words = cuf.shared_memory !fir.array<?xi32>, %n : index -> !fir.ref<!fir.array<?xi32>>
  fir.call @use(%words) : (!fir.ref<!fir.array<?xi32>>) -> ()
  // expected-error@+1 {{'wide' is misaligned unless the shared arrays before it take a multiple of 8 bytes}}
  %wide = cuf.shared_memory !fir.array<?xf64>, %n : index {bindc_name = "wide"} -> !fir.ref<!fir.array<?xf64>>
  fir.call @use_wide(%wide) : (!fir.ref<!fir.array<?xf64>>) -> ()
  return
}
