// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%b: i1, %ref: !fir.ref<f32>) {
  fir.if %b {
    // expected-error @below {{operand #0 does not dominate this use}}
    fir.store %0 to %ref : !fir.ref<f32>
    // expected-note @below {{operand defined here}}
    %0 = fir.undefined f32
  }
  return
}

// -----

func.func @f(%b: i1, %ref: !fir.ref<f32>) {
  acc.serial {
    scf.if %b {
      // expected-error @below {{operand #0 does not dominate this use}}
      fir.store %0 to %ref : !fir.ref<f32>
    }
    // expected-note @below {{operand defined here}}
    %0 = fir.undefined f32
    acc.yield
  }
  return
}

// -----

func.func @f(%b: i1, %x: f32) {
  fir.if %b {
    // expected-note @below {{operand defined here}}
    %0 = fir.if %b -> f32 {
      // expected-error @below {{operand #0 does not dominate this use}}
      fir.result %0 : f32
    } else {
      fir.result %x : f32
    }
  }
  return
}

// -----

fir.global @g : i32 {
  // expected-error @below {{operand #0 does not dominate this use}}
  %0 = arith.addi %1, %1 : i32
  // expected-note @below {{operand defined here}}
  %1 = fir.undefined i32
  fir.has_value %0 : i32
}

// -----

func.func @f(%x: f32, %ref: !fir.ref<f32>) {
  // expected-note @below {{required by region isolation constraints}}
  "omp.target"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    // expected-error @below {{using value defined outside the region}}
    fir.store %x to %ref : !fir.ref<f32>
    omp.terminator
  }) : () -> ()
  return
}

// -----

%0 = arith.constant 0 : i32
// expected-note @below {{required by region isolation constraints}}
"fir.global"() <{sym_name = "g", symref = @g, type = i32}> ({
  // expected-error @below {{using value defined outside the region}}
  fir.has_value %0 : i32
}) : () -> ()
