// Flang gives all ops of a statement one location, and the error still names the one at fault.
// RUN: not fir-opt-py %s %plugin --break-loads --split-input-file 2>&1 | FileCheck %s

// MLIR's verifier finds this one.
// CHECK: a.f90:3:1: error: pass 'break-loads' left invalid IR: operand #0 does not dominate this use (at 'fir.load'){{$}}
#here = loc("a.f90":3:1)
func.func @f() {
  %0 = fir.alloca i32 loc(#here)
  %1 = fir.load %0 : !fir.ref<i32> loc(#here)
  %2 = arith.addi %1, %1 : i32 loc(#here)
  return loc(#here)
}

// -----

// In the region of one of Flang's ops, ours does.
// CHECK: b.f90:3:1: error: pass 'break-loads' left invalid IR: operand #0 does not dominate this use (at 'fir.load'){{$}}
#here = loc("b.f90":3:1)
func.func @g(%flag: i1) {
  fir.if %flag {
    %0 = fir.alloca i32 loc(#here)
    %1 = fir.load %0 : !fir.ref<i32> loc(#here)
  } loc(#here)
  return loc(#here)
}
