// DEFINE: %{run} = fir-opt-py %s %plugin --mlir-pass-pipeline-crash-reproducer=%t --mark
// DEFINE: %{again} = fir-opt-py %t %plugin --run-reproducer

// RUN: rm -f %t && %{run} | FileCheck %s --check-prefix=FINE && not ls %t
// FINE: marked

// The file has the IR as it was before the first pass.
// RUN: not %{run} --fail-on=op=fir.alloca 2>&1 | FileCheck %s --check-prefixes=ERROR,CHECK
// RUN: FileCheck %s --check-prefix=FILE < %t
// RUN: not %{again} 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: error: found it
// ABORT: error: the pass pipeline ended with SIGABRT
// CHECK: error: Failures have been detected while processing an MLIR pass pipeline
// CHECK: note: Pipeline failed while executing [`FailOn` on 'builtin.module' operation]: reproducer generated at
// FILE:  @f() attributes {data = dense_resource<blob> : tensor<1xi32>} {
// FILE:  dialect_resources
// FILE:  pipeline: "builtin.module(func.func(mark),fail-on{op=fir.alloca})",
// FILE:  verify_each: true

// RUN: rm %t && not %{run} --fail-on='op=fir.alloca how=abort' 2>&1 | FileCheck %s --check-prefixes=ABORT,CHECK
// RUN: not --crash %{again}

// Pass flags follow the stored pipeline, and -p takes its place.
// RUN: sed 's/,fail-on{.*}//' %t | fir-opt-py %plugin --run-reproducer --erase-allocas | FileCheck %s --check-prefix=MORE
// RUN: %{again} -p 'builtin.module()' | FileCheck %s --check-prefix=OTHER
// MORE:      marked
// MORE-NEXT: return
// OTHER:     fir.alloca

// RUN: sed 's/verify_each/verify_all/' %t | not fir-opt-py --run-reproducer 2>&1 | FileCheck %s --check-prefix=KEY
// KEY: <stdin>:{{[0-9]+}}:7: error: unknown 'mlir_reproducer' resource key 'verify_all'
// RUN: not fir-opt-py %t --run-reproducer 2>&1 | FileCheck %s --check-prefix=PLUGIN
// PLUGIN: :7: error: unknown pass 'mark'

func.func @f() attributes {data = dense_resource<blob> : tensor<1xi32>} {
  %0 = fir.alloca i32
  return
}

{-# dialect_resources: { builtin: { blob: "0x0400000001000000" } } #-}
