// RUN: fir-opt-py --split-input-file --verify-diagnostics --pass-pipeline='builtin.module(acc-materialize-routine-bind-targets{device-type=nvidia},gpu.module(acc-materialize-routine-bind-targets),acc-bind-routine{device-type=nvidia})' %s | FileCheck %s
// RUN: not fir-opt-py --split-input-file --acc-bind-routine %s 2>&1 | FileCheck %s --check-prefix=UNDECLARED
// RUN: not fir-opt-py --split-input-file --pass-pipeline='builtin.module(func.func(acc-materialize-routine-bind-targets))' %s 2>&1 | FileCheck %s --check-prefix=NO-TABLE

// CHECK-LABEL: func.func @host(
// CHECK-NEXT:    fir.call @norm(
// CHECK-NEXT:    acc.serial
// CHECK-NEXT:      fir.call @"norm for nvidia"(
// CHECK-NEXT:      fir.call @fast_scale(
// CHECK-NEXT:      fir.call @plain(
// CHECK:       func.func private @"norm for nvidia"(f32)
// CHECK-NEXT:  func.func private @fast_scale()
// UNDECLARED: error: string-bound ACC routine target 'any_norm' selected for device type 'none' was not materialized in the enclosing 'builtin.module'
// UNDECLARED: note: run acc-materialize-routine-bind-targets{device-type=none} on this 'builtin.module'
// UNDECLARED: in the enclosing 'gpu.module' @device
// NO-TABLE: error: root operation must have the SymbolTable trait
acc.routine @r func(@norm) bind("any_norm", "norm for nvidia" [#acc.device_type<nvidia>]) seq
acc.routine @s func(@scale) bind(@fast_scale) seq
acc.routine @t func(@plain) seq
acc.routine @u func(@plain) vector
func.func private @norm(f32) attributes {acc.routine_info = #acc.routine_info<[@r]>}
func.func private @scale() attributes {acc.routine_info = #acc.routine_info<[@s]>}
func.func private @plain() attributes {acc.routine_info = #acc.routine_info<[@t, @u]>}
func.func @host(%x: f32, %indirect: () -> ()) {
  fir.call @norm(%x) : (f32) -> ()
  acc.serial {
    fir.call @norm(%x) : (f32) -> ()
    fir.call @scale() : () -> ()
    fir.call @plain() : () -> ()
    fir.call %indirect() : () -> ()
    acc.yield
  }
  return
}

// -----

// The directive and the callee may be outside the GPU module.
// CHECK-LABEL: gpu.func @kernel()
// CHECK-NEXT:    fir.call @on_gpu()
// CHECK:       func.func private @on_gpu()
// CHECK-NEXT:  }
acc.routine @r func(@outer) bind("on_gpu") seq
func.func private @outer() attributes {acc.routine_info = #acc.routine_info<[@r]>}
gpu.module @device {
  gpu.func @kernel() {
    fir.call @outer() : () -> ()
    gpu.return
  }
}

// -----

acc.routine @r func(@f) bind("one") seq
acc.routine @s func(@f) bind("other") seq
func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@r, @s]>}
func.func @contradiction() {
  acc.serial {
    // expected-error @below {{not yet implemented: multiple `acc routine`s}}
    fir.call @f() : () -> ()
    acc.yield
  }
  return
}
