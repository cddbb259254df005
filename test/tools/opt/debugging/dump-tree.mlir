// RUN: rm -rf %t && fir-opt-py %s %plugin -o /dev/null -p 'builtin.module(erase-allocas, func.func(mark))' \
// RUN:   --mlir-print-ir-before=mark --mlir-print-ir-after-all --mlir-print-ir-tree-dir=%t 2>&1 | diff - /dev/null
// RUN: cd %t && find . -type f | sort | FileCheck %s --match-full-lines
// CHECK:      ./builtin_module_no-symbol-name/0_erase-allocas.mlir
// CHECK-NEXT: ./builtin_module_no-symbol-name/func_func_.._.._f/0_0_mark.mlir
// CHECK-NEXT: ./builtin_module_no-symbol-name/func_func_.._.._f/0_1_mark.mlir

// RUN: cat %t/*/*/0_1_mark.mlir | FileCheck %s --check-prefix=FILE
// FILE:      IR Dump After Mark (mark)
// FILE-NEXT: func.func private @"../..\00f"() attributes {marked

// RUN: not fir-opt-py %s %plugin --mark --mlir-print-ir-after-all --mlir-print-ir-tree-dir=%s 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: cannot make the folder '{{.*}}': Not a directory

func.func private @"../..\00f"()
