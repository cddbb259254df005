// RUN: fir-opt-py %s --view-cfg | FileCheck %s

// CHECK:     digraph cfg {
// CHECK-NOT: @declared
func.func private @declared()

// CHECK: label="func.func @\"a\\22&amp;\"(%arg0: i1)\l";
// CHECK: [[ENTRY:n[0-9]+]] [label="{{.*}}\"^bb2 \\\\l\"{{.*}}cf.cond_br
// CHECK: [[AGAIN:n[0-9]+]] [label="^bb1:
// CHECK: [[EXIT:n[0-9]+]] [label="^bb2:
// CHECK-NEXT: [[ENTRY]] -> [[AGAIN]] [label=true];
// CHECK-NEXT: [[ENTRY]] -> [[EXIT]] [label=false];
// CHECK-NEXT: [[AGAIN]] -> [[AGAIN]];
// CHECK-NEXT: }
func.func @"a\"&"(%c: i1) {
  %0 = fir.alloca i32 {bindc_name = "^bb2 \\l"}
  cf.cond_br %c, ^again, ^exit
^again:
  cf.br ^again
^exit:
  return
}

// CHECK: @regions
// CHECK: [[BEFORE:n[0-9]+]] [label="fir.do_loop
// CHECK: [[BODY:n[0-9]+]] [label="fir.if
// CHECK: [[THEN:n[0-9]+]] [label="fir.call @declared
// CHECK: [[ELSE:n[0-9]+]] [label="} else {\lfir.call @regions
// CHECK: [[JOIN:n[0-9]+]] [label="}\l"]
// CHECK: [[AFTER:n[0-9]+]] [label="}\lreturn
// CHECK-NEXT: [[BODY]] -> [[THEN]] [label=true];
// CHECK-NEXT: [[BODY]] -> [[ELSE]] [label=false];
// CHECK-NEXT: [[THEN]] -> [[JOIN]];
// CHECK-NEXT: [[ELSE]] -> [[JOIN]];
// CHECK-NEXT: [[BEFORE]] -> [[BODY]];
// CHECK-NEXT: [[JOIN]] -> [[AFTER]];
// CHECK-NEXT: [[BEFORE]] -> [[AFTER]];
// CHECK-NEXT: [[JOIN]] -> [[BODY]] [style=dashed];
func.func @regions(%c: i1, %n: index) {
  fir.do_loop %i = %n to %n step %n {
    fir.if %c {
      fir.call @declared() : () -> ()
    } else {
      fir.call @regions(%c, %n) : (i1, index) -> ()
    }
  }
  return
}
