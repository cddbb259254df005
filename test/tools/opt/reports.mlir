// RUN: fir-opt-py %s %plugin --mark --mark --visit=tag=a --mlir-timing --mlir-pass-statistics 2>&1 > /dev/null \
// RUN:   | FileCheck %s --strict-whitespace

// CHECK:      ... Pass statistics report ...
// CHECK:      {{^}}'func.func' Pipeline
// CHECK-NEXT: {{^}}  Mark
// CHECK-NEXT: {{^}}    (S) 2 functions marked
// CHECK-NEXT: {{^}}  Mark
// CHECK-NEXT: {{^}}Visit

// CHECK:      ... Execution time report ...
// CHECK:      ----Wall Time----  ----Name----
// CHECK-NEXT: {{^    [0-9]\.[0-9]+ \( +[0-9.]+}}%)  Parser
// CHECK-NEXT: %)  'func.func' Pipeline
// CHECK-NEXT: %)    Mark
// CHECK-NEXT: %)    Mark
// CHECK-NEXT: %)  Visit
// CHECK-NEXT: %)  Output
// CHECK-NEXT: %)  Rest
// CHECK-NEXT: (100.0%)  Total

func.func private @f()
func.func private @g()
