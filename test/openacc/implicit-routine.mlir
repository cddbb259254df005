// RUN: fir-opt-py --acc-implicit-routine %s | FileCheck %s --check-prefixes=CHECK,ANY
// RUN: fir-opt-py --acc-implicit-routine=device-type=nvidia %s | FileCheck %s --check-prefixes=CHECK,NVIDIA

// The numbers start at the count of routines, and skip a name that is taken.
// CHECK:      acc.routine @acc_routine_3 func(@outer) implicit
// CHECK-NEXT: func.func @outer() attributes {acc.routine_info = #acc.routine_info<[@acc_routine_3]>}
func.func @outer() {
  func.call @inner() : () -> ()
  return
}
// CHECK:      acc.routine @acc_routine_4 func(@inner) implicit
func.func @inner() {
  fir.call @outer() : () -> ()
  fir.call @llvm.trap() : () -> ()
  fir.call @unknown() : () -> ()
  return
}
// CHECK:      func.func private @llvm.trap(){{$}}
func.func private @llvm.trap()

acc.routine @acc_routine_2 func(@twin) bind(@outer [#acc.device_type<nvidia>])
acc.routine @without_function func(@missing) seq
func.func @twin() attributes {acc.routine_info = #acc.routine_info<[@acc_routine_2]>} {
  fir.call @helper() : () -> ()
  return
}
// ANY:        func.func private @helper() attributes {acc.routine_info
// NVIDIA:     func.func private @helper(){{$}}
func.func private @helper()

// CHECK:      func.func @host() {
func.func @host() {
  fir.call @host() : () -> ()
  acc.serial {
    fir.call @outer() : () -> ()
    fir.call @twin() : () -> ()
    acc.yield
  }
  return
}
