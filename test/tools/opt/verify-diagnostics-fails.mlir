// RUN: not fir-opt-py %s %plugin --complain --split-input-file --verify-diagnostics 2>&1 \
// RUN:   | grep mlir: | FileCheck %s
// RUN: not fir-opt-py %s %plugin --complain --split-input-file --verify-diagnostics=only-expected 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LENIENT
// LENIENT-NOT: error: {{unexpected}}

// CHECK: :8:4: error: expected error "missing" was not produced
// expected-error @below {{missing}}
func.func private @f()

// -----

func.func @f() {
  // CHECK-NEXT: :15:3: error: unexpected warning: a call
  fir.call @g() : () -> ()
  // CHECK-NEXT: :17:31: error: 'warning' diagnostic emitted when expecting a 'error'
  fir.call @g() : () -> () // expected-error {{a call}}
  // CHECK-NEXT: :19:3: error: unexpected warning: a call
  fir.call @g() : () -> () // expected-warning {{a c.ll}}
  // CHECK-COUNT-2: was not produced
  return
}

// -----

// CHECK-NEXT: :27:4: error: invalid regex
// expected-error-re {{a {{(}}}}
// CHECK-NEXT: :29:4: error: malformed expectation
// expected-error @under {{a}}
