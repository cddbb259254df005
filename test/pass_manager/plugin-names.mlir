// RUN: fir-opt-py --acc-legalize-serial --reduce --diff %s --load-pass-plugin %S/Inputs/newer_names.py | FileCheck %s
// CHECK:      plugin's acc-legalize-serial
// CHECK-NEXT: plugin's reduce
// CHECK-NEXT: plugin's diff
// CHECK-NEXT: module {
// CHECK-NEXT:   func.func private @f()

func.func private @f()
