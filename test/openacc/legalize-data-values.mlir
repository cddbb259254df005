// RUN: fir-opt-py --openacc-legalize-data-values %s -o %t --remarks-filter=. --verify-diagnostics
// RUN: FileCheck %s < %t
// RUN: fir-opt-py --openacc-legalize-data-values=host-to-device=false %t | FileCheck %s --check-prefix=BACK
// RUN: fir-opt-py --openacc-legalize-data-values=apply-to-acc-data-construct=false %s \
// RUN:   | FileCheck %s --check-prefix=NO-DATA

!int = !fir.ref<i32>
acc.private.recipe @own : !int init {
^bb0(%original: !int):
  acc.yield %original : !int
}

// CHECK-LABEL:   func.func @nested
// CHECK:         %[[OUTER:.*]] = acc.copyin varPtr(%arg0
// CHECK:         fir.call @host(%arg0)
// CHECK:         %[[MAPPED:.*]] = acc.create varPtr(%arg1
// CHECK:         %[[OWN:.*]] = acc.private varPtr(%[[MAPPED]]
// CHECK:         fir.call @device(%[[OUTER]], %[[OWN]])
// BACK-LABEL:    func.func @nested
// BACK:          fir.call @device(%arg0, %arg1)
// NO-DATA-LABEL: func.func @nested
// NO-DATA:       fir.call @device(%arg0, %{{[0-9]}})
func.func @nested(%a: !int, %b: !int) {
  %0 = acc.copyin varPtr(%a : !int) -> !int
  acc.data dataOperands(%0 : !int) {
    fir.call @host(%a) : (!int) -> ()
    %1 = acc.create varPtr(%b : !int) -> !int
    acc.parallel dataOperands(%1 : !int) {
      // expected-remark@+1 {{are replaced from here on}}
      %2 = acc.private varPtr(%b : !int) recipe(@own) -> !int
      acc.loop private(%2 : !int) {
        // expected-remark@+2 {{are replaced from here on}}
        // expected-remark@+1 {{are replaced from here on}}
        fir.call @device(%a, %b) : (!int, !int) -> ()
        acc.yield
      } attributes {seq = [#acc.device_type<none>], unstructured}
      acc.yield
    }
    acc.terminator
  }
  return
}

// Only a `declare` has a lifetime that the pass follows.
// CHECK-LABEL: func.func @lifetimes
// CHECK:       %[[A:.*]] = acc.create varPtr(%arg0
// CHECK:       fir.call @during(%[[A]], %arg1)
// CHECK:       fir.call @after(%arg0, %arg1)
func.func @lifetimes(%a: !int, %b: !int) {
  %0 = acc.create varPtr(%a : !int) -> !int
  %token = acc.declare_enter dataOperands(%0 : !int)
  %1 = acc.create varPtr(%b : !int) -> !int
  acc.enter_data dataOperands(%1 : !int)
  acc.serial {
    // expected-remark@+1 {{are replaced from here on}}
    fir.call @during(%a, %b) : (!int, !int) -> ()
    acc.yield
  }
  acc.exit_data dataOperands(%1 : !int)
  acc.declare_exit token(%token)
  // expected-remark@+1 {{nothing here ends the lifetime of this data}}
  acc.declare_enter dataOperands(%1 : !int)
  acc.serial {
    fir.call @after(%a, %b) : (!int, !int) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @several_exits
// CHECK:       %[[A:.*]] = acc.create varPtr(%arg0
// CHECK:       fir.call @early(%[[A]])
// CHECK:       fir.call @late(%[[A]])
func.func @several_exits(%a: !int, %stop: i1) {
  %0 = acc.create varPtr(%a : !int) -> !int
  %token = acc.declare_enter dataOperands(%0 : !int)
  cf.cond_br %stop, ^early, ^late
^early:
  acc.serial {
    fir.call @early(%a) : (!int) -> ()
    acc.yield
  }
  acc.declare_exit token(%token)
  return
^late:
  acc.serial {
    // expected-remark@+1 {{are replaced from here on}}
    fir.call @late(%a) : (!int) -> ()
    acc.yield
  }
  acc.declare_exit token(%token)
  return
}

func.func @section(%a: !fir.ref<!fir.array<9xi32>> {fir.bindc_name = "a"}) {
  %0 = acc.private varPtr(%a : !fir.ref<!fir.array<9xi32>>) recipe(@own) -> !int
  acc.serial private(%0 : !int) {
    // expected-remark@+2 {{are replaced from here on}}
    // expected-warning@+1 {{'a' has a clause of another type; run 'acc-repair-frontend' first}}
    fir.call @use(%a) : (!fir.ref<!fir.array<9xi32>>) -> ()
    acc.yield
  }
  return
}
