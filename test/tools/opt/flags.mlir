// A file or standard input, and one dash or two.
// RUN: fir-opt-py %s | FileCheck %s
// RUN: fir-opt-py < %s | FileCheck %s
// RUN: fir-opt-py -mlir-disable-threading - -o - < %s | FileCheck %s
// RUN: fir-opt-py -o %t -- %s && FileCheck %s < %t
// RUN: rm %t && fir-opt-py %s --o=%t && FileCheck %s < %t
// RUN: fir-opt-py %s -mlir-print-op-generic --mlir-print-op-generic=false | FileCheck %s
// CHECK:      #map = affine_map
// CHECK:      fir.alloca i32 {map = #map}
// CHECK-NOT:  loc(

// RUN: fir-opt-py %s -mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// GENERIC: "fir.alloca"() <{in_type = i32
// RUN: fir-opt-py %s --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=LOCAL
// LOCAL: fir.alloca i32 {map = affine_map<(d0) -> (d0)>} loc("{{.*}}flags.mlir":{{[0-9]+}}:8)

// RUN: not fir-opt-py %s --mlir-print-op-genric 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: unknown flag or pass '--mlir-print-op-genric'; did you mean '--mlir-print-op-generic'?
// RUN: not fir-opt-py %s --emit-bytecode 2>&1 | FileCheck %s --check-prefix=LACKED
// LACKED: error: unknown flag or pass '--emit-bytecode'
// RUN: not fir-opt-py %s --diff=maybe 2>&1 | FileCheck %s --check-prefix=BOOL
// BOOL: error: Invalid value for '--diff': 'maybe' is not true or false
// RUN: not fir-opt-py %s --syntax=21 2>&1 | FileCheck %s --check-prefix=CHOICE
// CHOICE: error: {{.*}}'--syntax': '21' is not one of
// RUN: not fir-opt-py %s -o 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: Option '-o' requires an argument
// RUN: not fir-opt-py %s %s 2>&1 | FileCheck %s --check-prefix=TWO
// TWO: error: there can be only one input file

// RUN: not fir-opt-py %s --output-dir=%t.d -o %t 2>&1 | FileCheck %s --check-prefix=CONFLICT
// CONFLICT: error: '--output-dir' can't be used with '-o'

// RUN: fir-opt-py -version | FileCheck %s --check-prefix=VERSION
// VERSION: fir-opt-py {{[0-9]+\.[0-9]+}}
// RUN: fir-opt-py --show-dialects | FileCheck %s --check-prefix=DIALECTS
// DIALECTS: Available Dialects: acc,affine,arith,builtin,cf,complex,cuf,dlti,fir,

func.func @f() {
  %0 = fir.alloca i32 {map = affine_map<(d0) -> (d0)>}
  return
}
