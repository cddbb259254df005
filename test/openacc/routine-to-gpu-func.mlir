// RUN: fir-opt-py --split-input-file --verify-diagnostics --acc-routine-lowering --acc-routine-to-gpu-func %s | FileCheck %s
// RUN: not fir-opt-py --split-input-file --acc-routine-to-gpu-func --remarks-filter=acc %s 2>&1 | FileCheck %s --check-prefix=ALONE

// The copy gets its name back. Callees follow at any depth, and a bound routine is only declared.
// CHECK:      func.func @step()
// CHECK:      acc.routine @r func(@step)
// CHECK:      gpu.module @acc_gpu_module
// CHECK-NEXT:   gpu.func @step() attributes {acc.specialized_routine
// CHECK:        gpu.func @helper() {
// CHECK:        func.func private @target()
// CHECK-NEXT:   func.func private @wrapper()
// CHECK-NEXT:   func.func private @_FortranAPause()
// CHECK-NEXT: }
// ALONE: Category:acc-routine-to-gpu-func | Function=step | Remark="Generating implicit acc routine seq"
acc.routine @r func(@step) implicit
acc.routine @b func(@wrapper) bind("target") seq
func.func @step() attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  fir.call @step() : () -> ()
  fir.call @helper() : () -> ()
  fir.call @target() : () -> ()
  %0 = fir.address_of(@wrapper) : () -> ()
  return
}
func.func @helper() attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  fir.call @_FortranAPause() : () -> ()
  return
}
func.func @wrapper() attributes {acc.routine_info = #acc.routine_info<[@b]>} {
  fir.call @on_host() : () -> ()
  return
}
func.func private @target()
func.func private @on_host()
func.func private @_FortranAPause() attributes {fir.runtime}

// -----

// A definition takes the place of a declaration, but not of another definition.
// CHECK-LABEL: func.func @lanes()
// CHECK:       gpu.module @acc_gpu_module
// CHECK-NEXT:    gpu.func @kept() {
// CHECK-NOT:     func.func
// CHECK:         gpu.func @lanes()
// CHECK-NOT:     func @
// ALONE: Function=lanes | Remark="Generating acc routine"
// Without a device copy, a `nohost` function is moved, and its callers need a declaration.
// ALONE:      func.func private @lanes()
// ALONE-NEXT: func.func @kept()
// ALONE:      gpu.func @lanes()
module attributes {gpu.container_module} {
  acc.routine @r func(@lanes) vector nohost
  acc.routine @s func(@kept) seq
  func.func @lanes() {
    return
  }
  func.func @kept() {
    func.call @lanes() : () -> ()
    return
  }
  gpu.module @acc_gpu_module {
    func.func private @lanes()
    gpu.func @kept() {
      gpu.return
    }
  }
}

// -----

acc.routine @r func(@step) seq
func.func private @on_host()
func.func @step() {
  // expected-error @below {{not yet implemented: Unsupported call in acc routine}}
  fir.call @on_host() : () -> ()
  return
}

// -----

// CHECK-LABEL: func.func private @no_routines
// CHECK-NOT:   gpu.module
func.func private @no_routines()
