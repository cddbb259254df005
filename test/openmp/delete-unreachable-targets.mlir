// RUN: fir-opt-py --omp-delete-unreachable-targets %s | FileCheck %s

// The condition is folded, and nothing but the target is changed.
// CHECK-LABEL: func.func @folded(
// CHECK:         arith.cmpi
// CHECK-NEXT:    fir.if
// CHECK-NEXT:      fir.call @only_from_dead_code()
// CHECK-NEXT:    } else {
// CHECK-NEXT:      omp.target
// CHECK:         fir.if %arg0
// CHECK-NEXT:      omp.target
func.func @folded(%unknown: i1) {
  %one = arith.constant 1 : i32
  %never = arith.cmpi slt, %one, %one : i32
  fir.if %never {
    omp.target { omp.terminator }
    fir.call @only_from_dead_code() : () -> ()
  } else {
    omp.target { omp.terminator }
    fir.call @called() : () -> ()
  }
  fir.if %unknown {
    omp.target { omp.terminator }
  }
  return
}

// CHECK-LABEL: func.func @branches(
// CHECK-NOT:     omp.target
// CHECK:       ^bb4:
// CHECK-NEXT:    omp.target
// CHECK:       ^bb5:
// CHECK-NEXT:    return
func.func @branches() {
  %true = arith.constant true
  %false = arith.constant false
  %two = arith.constant 2 : i32
  cf.cond_br %true, ^first, ^dead
^first:
  cf.cond_br %false, ^dead, ^second
^second:
  cf.switch %two : i32, [default: ^dead, 1: ^dead, 2: ^third]
^third:
  cf.switch %two : i32, [default: ^live, 1: ^dead]
^live:
  omp.target { omp.terminator }
  return
^dead:
  omp.target { omp.terminator }
  return
}

// CHECK-LABEL: func.func @unknown_branches(
// CHECK-COUNT-2: omp.target
func.func @unknown_branches(%wanted: i1, %case: i32) {
  cf.cond_br %wanted, ^first, ^second
^first:
  omp.target { omp.terminator }
  fir.call @without_targets() : () -> ()
  fir.call @without_targets() : () -> ()
  return
^second:
  cf.switch %case : i32, [default: ^first, 1: ^third]
^third:
  omp.target { omp.terminator }
  return
}

func.func private @without_targets() {
  return
}

// CHECK-LABEL: func.func private @only_from_dead_code()
// CHECK-NEXT:    return
func.func private @only_from_dead_code() {
  omp.target { omp.terminator }
  return
}

// CHECK-LABEL: func.func private @called()
// CHECK-NEXT:    omp.target
func.func private @called() {
  omp.target { omp.terminator }
  return
}

// CHECK-LABEL: func.func private @in_table()
// CHECK-NEXT:    omp.target
func.func private @in_table() {
  omp.target { omp.terminator }
  return
}
fir.global @table : () -> () {
  %0 = fir.address_of(@in_table) : () -> ()
  fir.has_value %0 : () -> ()
}
