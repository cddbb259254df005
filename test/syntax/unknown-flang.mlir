// The way round a Flang that is newer than flang-passes: its generic form, and a flag.
// RUN: not fir-opt-py %s 2>&1 | FileCheck %s --check-prefix=ADVICE
// RUN: sed 's/version 99/version 24/' %s | not fir-opt-py 2>&1 | FileCheck %s --check-prefix=KNOWN
// RUN: fir-opt-py %s --allow-unregistered-dialect | fir-opt-py --allow-unregistered-dialect | FileCheck %s
// RUN: sed 's/"fir.future"(%%x)/fir.future %%x/' %s | not fir-opt-py --allow-unregistered-dialect 2>&1 | FileCheck %s --check-prefix=CUSTOM

// ADVICE: unknown-flang.mlir:13:10: error: op 'fir.future' is unknown. This file is from Flang 99, which is newer than Flang 24,
// ADVICE-SAME: --mlir-print-op-generic{{.*}}--allow-unregistered-dialect
// KNOWN: error: op 'fir.future' is unknown{{$}}
// CUSTOM: error: custom op 'fir.future' is unknown
module attributes {llvm.ident = "flang version 99.0.0"} {
  func.func @f(%x: !fir.ref<f32>) {
    %0 = "fir.future"(%x) <{kind = 1 : i32}> : (!fir.ref<f32>) -> !fir.ref<f32>
    // CHECK: %0 = "fir.future"(%arg0) <{kind = 1 : i32}> : (!fir.ref<f32>) -> !fir.ref<f32>
    // CHECK-NEXT: "omp.future"(%0) <{nowait}> ({
    // CHECK-NEXT:   %1 = fir.load %0 : !fir.ref<f32>
    // CHECK-NEXT:   fir.call @f(%0)
    // CHECK-NEXT:   omp.terminator
    // CHECK-NEXT: }) {note} : (!fir.ref<f32>) -> ()
    "omp.future"(%0) <{nowait}> ({
      %1 = fir.load %0 : !fir.ref<f32>
      fir.call @f(%0) : (!fir.ref<f32>) -> ()
      omp.terminator
    }) {note} : (!fir.ref<f32>) -> ()
    return
  }
}
