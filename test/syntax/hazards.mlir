// RUN: fir-opt-py --split-input-file --verify-diagnostics %s | FileCheck %s
// MLIR itself aborts on the first two.

// expected-error@+1 {{a dense array cannot hold the type 'index'}}
fir.global @g {a = array<index: 1>} : i32

// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>} {
  // expected-error@+1 {{for a kind of builtin type that an enclosing one has too}}
  module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = dense<32> : vector<2xi64>>} {}
}

// -----
// CHECK:      module attributes {a.b = "array<index dlti.dl_spec =", dlti.dl_spec = #dlti.dl_spec<i64
// CHECK-NEXT:   module attributes {dlti.dl_spec = #dlti.dl_spec<index
module attributes {a.b = "array<index dlti.dl_spec =", dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>} {
  module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {}
}
