// RUN: fir-opt-py %s --verify-roundtrip | FileCheck %s
// RUN: fir-opt-py %s --mlir-print-op-generic | FileCheck %s
// RUN: fir-opt-py %s --mlir-print-debuginfo --cuf-alloc-delay | fir-opt-py | FileCheck %s
// RUN: %python -c "import flang_passes; print(flang_passes.parse_file('%s').copy())" | FileCheck %s

// CHECK:      dialect_resources: {
// CHECK-NEXT:   builtin: {
// CHECK-NEXT:     bytes: "0x0400000001000000"
// CHECK-NEXT:   }
// CHECK-NEXT: },
// CHECK-NEXT: external_resources: {
// CHECK-NEXT:   my_tool: {
// CHECK-NEXT:     origin: "run \22\C3\A9",
// CHECK-NEXT:     "is done": true,
// CHECK-NEXT:     later: "0x01000000AB"
// CHECK-NEXT:   },
// CHECK-NEXT:   mlir_reproducer: {
// CHECK-NEXT:     pipeline: "builtin.module()"

// A reproducer that is run is used up.
// RUN: fir-opt-py %s --run-reproducer | FileCheck %s --check-prefix=USED
// USED:     my_tool
// USED-NOT: pipeline

// RUN: sed 's/: true/: 1/' %s | not fir-opt-py 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: <stdin>:{{[0-9]+}}:46: error: expected string value for key '"is done"'
// RUN: sed 's/0x01000000ab/0xzz/' %s | not fir-opt-py 2>&1 | FileCheck %s --check-prefix=BLOB
// BLOB: error: expected hex string blob for key 'later'

fir.global @blob(dense_resource<bytes> : tensor<1xi32>) : !fir.array<1xi32>

{-# dialect_resources: { builtin: { bytes: "0x0400000001000000" } },
  external_resources: { // A comment.
    my_tool: { origin: "run \"é", "is done": true }, empty: {},
    mlir_reproducer: { pipeline: "builtin.module()" } } #-}
{-# external_resources: { my_tool: { later: "0x01000000ab" } } #-}
