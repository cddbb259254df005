// RUN: fir-opt-py %s %plugin --complain --mark --remarks-filter=mark --split-input-file --verify-diagnostics

func.func @errors(%p: !fir.ref<i32>) {
  fir.call @g() : () -> () // expected-warning {{a call}}
  // expected-error @+1 {{a load}}
  %0 = fir.load %p : !fir.ref<i32>
  %1 = fir.load %p : !fir.ref<i32>
  // expected-error@-1{{load}}
  // expected-error-re @below {{a {{[[:lower:]]{4}$}}}}
  // expected-warning @below {{a call}}
  %2 = fir.load %p : !fir.ref<i32> fir.call @g() : () -> () fir.call @g() : () -> ()
  // expected-warning @above {{a call}}
  return
}

// -----

// expected-remark @below {{marked [mark]}}
func.func private @remark()

// -----

// expected-note @below {{see existing symbol definition here}}
func.func private @twice()
// expected-error @below {{redefinition of symbol named 'twice'}}
func.func private @twice()
