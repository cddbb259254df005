// RUN: fir-opt-py --acc-optimize-firstprivate-map --remarks-filter=. --verify-diagnostics %s | FileCheck %s
// RUN: fir-opt-py --acc-optimize-firstprivate-map=rebuild-descriptors=false %s \
// RUN:   | FileCheck %s --check-prefix=OLD

!int = !fir.ref<i32>
!box = !fir.box<!fir.heap<!fir.array<?xf32>>>

// CHECK-LABEL: func.func @by_value
// CHECK:       %[[N:.*]] = fir.alloca
// CHECK-NEXT:  %[[VALUE:.*]] = fir.load %[[N]]
// CHECK-NEXT:  acc.serial {
// CHECK-NEXT:  fir.call @use(%[[VALUE]])
// CHECK-NEXT:  %[[LOCAL:.*]] = fir.alloca
// CHECK-NEXT:  fir.call @use(%[[LOCAL]])
// CHECK-NEXT:  acc.yield
func.func @by_value(%unused: !int) {
  %n = fir.alloca i32 {bindc_name = "n"}
  acc.serial {
    // expected-remark@+1 {{'n' needs no mapping}}
    %0 = acc.firstprivate_map varPtr(%n : !int) -> !int
    %1 = fir.load %0 : !int
    fir.call @use(%1) : (i32) -> ()
    %local = fir.alloca i32
    // expected-remark@+1 {{needs no mapping}}
    %2 = acc.firstprivate_map varPtr(%local : !int) -> !int
    fir.call @use(%2) : (!int) -> ()
    // expected-remark@+1 {{needs no mapping}}
    %3 = acc.firstprivate_map varPtr(%unused : !int) -> !int
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @optional
// CHECK:       fir.if
// CHECK-NEXT:  %[[VALUE:.*]] = fir.load
// CHECK-NEXT:  %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT:  fir.call @use(%[[VALUE]], %[[TRUE]])
// CHECK:       else
// CHECK-NEXT:  acc.firstprivate_map
func.func @optional(%argument: !int) {
  %n = fir.declare %argument {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "n"} : (!int) -> !int
  %present = fir.is_present %argument : (!int) -> i1
  fir.if %present {
    // expected-remark@+1 {{'n' needs no mapping}}
    %0 = acc.firstprivate_map varPtr(%n : !int) -> !int
    %1 = fir.is_present %0 : (!int) -> i1
    %2 = fir.load %0 : !int
    fir.call @use(%2, %1) : (i32, i1) -> ()
  } else {
    // expected-remark@+1 {{'n' stays mapped: it may be absent}}
    %0 = acc.firstprivate_map varPtr(%n : !int) -> !int
    fir.load %0 : !int
  }
  return
}

func.func @kept() {
  %n = fir.alloca i32
  %row = fir.alloca !fir.array<4xi32>
  %descriptor = fir.alloca !box
  // expected-remark@+1 {{stays mapped: its address is used}}
  %0 = acc.firstprivate_map varPtr(%n : !int) -> !int
  // expected-remark@+1 {{stays mapped: it is not a number or a logical}}
  %1 = acc.firstprivate_map varPtr(%row : !fir.ref<!fir.array<4xi32>>) -> !fir.ref<!fir.array<4xi32>>
  // expected-remark@+1 {{stays mapped: its address is used}}
  %2 = acc.firstprivate_map varPtr(%descriptor : !fir.ref<!box>) -> !fir.ref<!box>
  acc.serial {
    %two = arith.constant 2 : index
    %part = acc.bounds extent(%two : index)
    // expected-remark@+1 {{stays mapped: its bounds are computed on the device}}
    %3 = acc.firstprivate_map varPtr(%row : !fir.ref<!fir.array<4xi32>>) bounds(%part) -> !fir.ref<!fir.array<4xi32>>
    fir.call @use(%0, %1, %2, %3) : (!int, !fir.ref<!fir.array<4xi32>>, !fir.ref<!box>, !fir.ref<!fir.array<4xi32>>) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @bounds_only
// CHECK-NOT:   acc.firstprivate_map
// CHECK:       %[[DIMS:.*]]:3 = fir.box_dims
// CHECK-NEXT:  acc.serial {
// CHECK-NEXT:  %[[NULL:.*]] = fir.zero_bits
// CHECK-NEXT:  %[[BOX:.*]] = fir.create_box %[[NULL]] lbs(%[[DIMS]]#0) extents(%[[DIMS]]#1) strides(%[[DIMS]]#2)
// CHECK-NEXT:  fir.box_dims %[[BOX]]
// OLD-LABEL:   func.func @bounds_only
// OLD:         acc.firstprivate_map
// OLD-NOT:     fir.create_box
func.func @bounds_only(%zero: index) {
  %a = fir.alloca !box
  // expected-remark@+1 {{needs no mapping}}
  %0 = acc.firstprivate_map varPtr(%a : !fir.ref<!box>) -> !fir.ref<!box>
  acc.serial {
    %unused = fir.load %0 : !fir.ref<!box>
    %1 = fir.load %0 : !fir.ref<!box>
    %2:3 = fir.box_dims %1, %zero : (!box, index) -> (index, index, index)
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @with_data
// CHECK:       %[[MAP:.*]] = acc.firstprivate_map
// CHECK:       %[[LOADED:.*]] = fir.load %[[MAP]]
// CHECK-NEXT:  %[[DATA:.*]] = fir.box_addr %[[LOADED]]
// CHECK-NEXT:  %[[BOX:.*]] = fir.create_box %[[DATA]]
// CHECK-NEXT:  fir.call @use(%[[BOX]])
func.func @with_data() {
  %a = fir.alloca !box
  // expected-remark@+1 {{stays mapped: the address of its data is needed}}
  %0 = acc.firstprivate_map varPtr(%a : !fir.ref<!box>) -> !fir.ref<!box>
  acc.serial {
    %1 = fir.load %0 : !fir.ref<!box>
    fir.call @use(%1) : (!box) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: func.func @descriptor_never_read
// CHECK-NEXT:  fir.alloca
// CHECK-NEXT:  acc.serial {
// CHECK-NEXT:  acc.yield
!unread = !fir.ref<!fir.box<!fir.array<?xf32>>>
func.func @descriptor_never_read() {
  %slot = fir.alloca !fir.box<!fir.array<?xf32>>
  // expected-remark@+1 {{needs no mapping}}
  %mapped = acc.firstprivate_map varPtr(%slot : !unread) -> !unread
  acc.serial {
    fir.load %mapped : !unread
    acc.yield
  }
  return
}
