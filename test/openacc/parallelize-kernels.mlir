// RUN: fir-opt-py %s --acc-parallelize-kernels --remarks-filter-missed=. --verify-diagnostics \
// RUN:   | FileCheck %s

!row = !fir.ref<!fir.array<8xindex>>
!one = !fir.ref<index>
#any = [#acc.device_type<none>]

// CHECK-LABEL: func.func @own_element
// CHECK: independent = [
func.func @own_element(%a: !row, %n: index) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  acc.kernels {
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      %element = fir.array_coor %a(%shape) %i : (!row, !fir.shape<1>, index) -> !one
      fir.store %i to %element : !one
      acc.yield
    } attributes {auto_ = #any}
    acc.terminator
  }
  return
}

// Two indices may give one subscript. The tiles would change their order.
// CHECK-LABEL: func.func @rounded
// CHECK-NOT: tile
// CHECK: acc.serial_reason = "two iterations
func.func @rounded(%a: !row, %n: index) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  acc.kernels {
    // expected-remark@+1 {{two iterations may use the same part}}
    acc.loop tile({%n : index}) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      %half = arith.divsi %i, %n : index
      %element = fir.array_coor %a(%shape) %half : (!row, !fir.shape<1>, index) -> !one
      fir.store %i to %element : !one
      acc.yield
    } attributes {auto_ = #any}
    acc.terminator
  }
  return
}

// CHECK-LABEL: func.func @accumulates
// CHECK: %[[COPY:.*]] = acc.reduction varPtr(%arg0
// CHECK: acc.loop reduction(%[[COPY]]
// CHECK: fir.load %[[COPY]]
func.func @accumulates(%total: !fir.ref<i32>, %term: i32, %n: index) {
  acc.kernels {
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      %old = fir.load %total : !fir.ref<i32>
      %new = arith.subi %old, %term : i32
      fir.store %new to %total : !fir.ref<i32>
      acc.yield
    } attributes {auto_ = #any}
    acc.terminator
  }
  return
}

// A local that nothing reads afterwards needs no last value.
// CHECK-LABEL: func.func @scratch
// CHECK-NOT: acc.reduction
// CHECK: acc.loop
// CHECK-NEXT: %[[COPY:.*]] = fir.alloca index
// CHECK-NEXT: fir.store %{{.*}} to %[[COPY]]
func.func @scratch(%n: index) {
  %local = fir.alloca index
  acc.kernels {
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      fir.store %i to %local : !one
      acc.yield
    } attributes {auto_ = #any}
    acc.terminator
  }
  return
}

// An op that is not known may use anything, and unreachable code may derive an address from itself.
func.func @unknown(%n: index, %code: () -> ()) {
  acc.kernels {
    // expected-remark@+1 {{it calls a procedure that may use any data}}
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      fir.call %code() : () -> ()
      acc.yield
    } attributes {auto_ = #any}
    // expected-remark@+1 {{the loop stays serial}}
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    ^unreachable:
      %first = fir.convert %second : (!fir.heap<index>) -> !one
      %second = fir.convert %first : (!one) -> !fir.heap<index>
      fir.store %i to %first : !one
      acc.yield
    } attributes {auto_ = #any}
    acc.terminator
  }
  return
}
