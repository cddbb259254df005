// RUN: fir-opt-py %s --allow-unregistered-dialect %plugin --mark | FileCheck %s
// RUN: fir-opt-py %s --verify-diagnostics

// CHECK: "mine.op"
// expected-error @below {{unregistered}}
"mine.op"() : () -> ()
func.func private @f()
