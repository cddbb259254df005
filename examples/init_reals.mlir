// RUN: fir-opt-py %s --load-pass-plugin=%S/init_reals.py --init-reals=value=1.5 \
// RUN:   --remarks-filter-missed=init-reals --verify-diagnostics | filecheck %s

// CHECK:      %[[X:.*]] = fir.alloca f64
// CHECK-NEXT: %[[FIRST:.*]] = arith.constant 1.5{{.*}} : f64
// CHECK-NEXT: fir.store %[[FIRST]] to %[[X]]
// CHECK-NOT:  fir.store
func.func @locals() {
  %x = fir.alloca f64 {bindc_name = "x"}
  %i = fir.alloca i32 {bindc_name = "i"}
  // expected-remark @below {{'a' is an array}}
  %a = fir.alloca !fir.array<3xf32> {bindc_name = "a"}
  return
}
