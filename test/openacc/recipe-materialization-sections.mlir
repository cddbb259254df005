// RUN: fir-opt-py --acc-recipe-materialization --verify-diagnostics %s | fir-opt-py | FileCheck %s

!row = !fir.ref<!fir.array<6xf32>>
!box = !fir.box<!fir.array<6xf32>>
!slot = !fir.ref<!box>

// As in Flang 22, only one of the regions takes bounds.
acc.firstprivate.recipe @triples : !row init {
^bb0(%original: !row):
  %copy = fir.alloca !fir.array<6xf32>
  acc.yield %copy : !row
} copy {
^bb0(%original: !row, %copy: !row, %lower: index, %upper: i64, %step: i16):
  fir.call @section(%lower, %upper, %step) : (index, i64, i16) -> ()
  acc.terminator
}

acc.private.recipe @whole_bounds : !row init {
^bb0(%original: !row, %bounds: !acc.data_bounds_ty):
  %extent = acc.get_extent %bounds : (!acc.data_bounds_ty) -> index
  %copy = fir.alloca !fir.array<6xf32>
  acc.yield %copy : !row
}

// CHECK-LABEL: @given
// CHECK: %[[B:.*]] = acc.bounds
// CHECK-NEXT: acc.firstprivate_map varPtr(%arg0 : {{.*}}) bounds(%[[B]])
// CHECK-NEXT: %[[LOWER:.*]] = arith.index_cast %arg1 : i32 to index
// CHECK-NEXT: %[[UPPER:.*]] = arith.extsi %arg2 : i32 to i64
// CHECK-NEXT: %[[STEP:.*]] = arith.trunci %arg3 : i32 to i16
// CHECK: acc.get_extent %[[B]]
// CHECK: fir.call @section(%[[LOWER]], %[[UPPER]], %[[STEP]])
func.func @given(%a: !row, %lower: i32, %upper: i32, %step: i32) {
  %b = acc.bounds lowerbound(%lower : i32) upperbound(%upper : i32) stride(%step : i32)
  %f = acc.firstprivate varPtr(%a : !row) bounds(%b) recipe(@triples) -> !row
  %p = acc.private varPtr(%a : !row) bounds(%b) recipe(@whole_bounds) -> !row
  acc.parallel firstprivate(%f : !row) private(%p : !row) {
    acc.yield
  }
  return
}

// CHECK-LABEL: @derived
// CHECK: %[[LOWER:.*]] = acc.get_lowerbound
// CHECK-NEXT: acc.get_upperbound
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1 : index
// CHECK: %[[STEP:.*]] = arith.index_cast %[[ONE]] : index to i16
// CHECK: fir.call @section(%[[LOWER]], %{{.*}}, %[[STEP]])
func.func @derived(%a: !row, %n: index, %bytes: index) {
  %b = acc.bounds extent(%n : index) stride(%bytes : index) strideInBytes(true)
  %f = acc.firstprivate varPtr(%a : !row) bounds(%b) recipe(@triples) -> !row
  acc.parallel firstprivate(%f : !row) {
    acc.yield
  }
  return
}

// Flang 22 lets a recipe for a descriptor of fixed size yield the address of the data.
acc.firstprivate.recipe @bare_address : !slot init {
^bb0(%original: !slot):
  %data = fir.allocmem !fir.array<6xf32>
  acc.yield %data : !fir.heap<!fir.array<6xf32>>
} copy {
^bb0(%original: !slot, %copy: !slot):
  fir.call @assign(%copy, %original) : (!slot, !slot) -> ()
  acc.terminator
}

// CHECK-LABEL: @descriptor
// CHECK: %[[MAP:.*]] = acc.firstprivate_map varPtr(%arg0 : !fir.ref<!fir.box<!fir.array<6xf32>>>) ->
// CHECK: %[[DATA:.*]] = fir.allocmem
// CHECK:      %[[BOX:.*]] = fir.embox %[[DATA]]
// CHECK-NEXT: %[[COPY:.*]] = fir.alloca !fir.box
// CHECK-NEXT: fir.store %[[BOX]] to %[[COPY]]
// CHECK-NEXT: fir.call @assign(%[[COPY]], %[[MAP]])
// CHECK-NEXT: %[[LOADED:.*]] = fir.load %[[COPY]]
// CHECK-NEXT: %[[ADDRESS:.*]] = fir.box_addr %[[LOADED]]
// CHECK-NEXT: fir.call @use(%[[ADDRESS]])
func.func @descriptor(%a: !slot, %n: index) {
  %b = acc.bounds extent(%n : index)
  %f = acc.firstprivate varPtr(%a : !slot) bounds(%b) recipe(@bare_address) -> !row
  acc.parallel firstprivate(%f : !row) {
    fir.call @use(%f) : (!row) -> ()
    acc.yield
  }
  return
}

acc.reduction.recipe @shorter : !row reduction_operator <add> init {
^bb0(%original: !row):
  %copy = fir.alloca !fir.array<6xf32>
  acc.yield %copy : !row
} combiner {
^bb0(%original: !row, %copy: !row):
  acc.yield %original : !row
}

// CHECK-LABEL: @typed_after_the_section
// CHECK: %[[IN:.*]] = acc.copyin varPtr(%arg0 : !fir.ref<!fir.array<9xf32>>)
// CHECK: %[[SHORT:.*]] = fir.convert %[[IN]]
// CHECK-NEXT: acc.reduction_init %[[SHORT]]
func.func @typed_after_the_section(%a: !fir.ref<!fir.array<9xf32>>) {
  // expected-warning@+1 {{'a(1:6)' is of type '!fir.ref<!fir.array<9xf32>>', but its recipe is for '!fir.ref<!fir.array<6xf32>>'}}
  %r = acc.reduction varPtr(%a : !fir.ref<!fir.array<9xf32>>) recipe(@shorter) name("a(1:6)") -> !row
  acc.parallel reduction(%r : !row) {
    acc.yield
  }
  return
}
