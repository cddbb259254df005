// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @reductions(%arg0: !hlfir.expr<?xf32>, %arg1: !hlfir.expr<?x?xf32>, %arg2: !hlfir.expr<?x!fir.logical<4>>, %arg3: !hlfir.expr<?x?x!fir.logical<4>>, %arg4: i32, %arg5: i1) {
    %0 = hlfir.all %arg2 : (!hlfir.expr<?x!fir.logical<4>>) -> !fir.logical<4>
    %1 = hlfir.all %arg3 dim %arg4 : (!hlfir.expr<?x?x!fir.logical<4>>, i32) -> !hlfir.expr<?x!fir.logical<4>>
    %2 = hlfir.any %arg2 : (!hlfir.expr<?x!fir.logical<4>>) -> !fir.logical<4>
    %3 = hlfir.any %arg3 dim %arg4 : (!hlfir.expr<?x?x!fir.logical<4>>, i32) -> !hlfir.expr<?x!fir.logical<4>>
    %4 = hlfir.count %arg2 : (!hlfir.expr<?x!fir.logical<4>>) -> i32
    %5 = hlfir.count %arg3 dim %arg4 : (!hlfir.expr<?x?x!fir.logical<4>>, i32) -> !hlfir.expr<?xi32>
    %6 = hlfir.sum %arg0 : (!hlfir.expr<?xf32>) -> f32
    %7 = hlfir.sum %arg1 dim %arg4 mask %arg3 {fastmath = #arith.fastmath<contract>} : (!hlfir.expr<?x?xf32>, i32, !hlfir.expr<?x?x!fir.logical<4>>) -> !hlfir.expr<?xf32>
    %8 = hlfir.product %arg0 : (!hlfir.expr<?xf32>) -> f32
    %9 = hlfir.product %arg1 dim %arg4 mask %arg3 {fastmath = #arith.fastmath<contract>} : (!hlfir.expr<?x?xf32>, i32, !hlfir.expr<?x?x!fir.logical<4>>) -> !hlfir.expr<?xf32>
    %10 = hlfir.maxval %arg0 : (!hlfir.expr<?xf32>) -> f32
    %11 = hlfir.maxval %arg1 dim %arg4 mask %arg3 {fastmath = #arith.fastmath<contract>} : (!hlfir.expr<?x?xf32>, i32, !hlfir.expr<?x?x!fir.logical<4>>) -> !hlfir.expr<?xf32>
    %12 = hlfir.minval %arg0 : (!hlfir.expr<?xf32>) -> f32
    %13 = hlfir.minval %arg1 dim %arg4 mask %arg3 {fastmath = #arith.fastmath<contract>} : (!hlfir.expr<?x?xf32>, i32, !hlfir.expr<?x?x!fir.logical<4>>) -> !hlfir.expr<?xf32>
    %14 = hlfir.maxloc %arg0 : (!hlfir.expr<?xf32>) -> !hlfir.expr<1xi32>
    %15 = hlfir.maxloc %arg0 dim %arg4 mask %arg2 back %arg5 : (!hlfir.expr<?xf32>, i32, !hlfir.expr<?x!fir.logical<4>>, i1) -> i32
    %16 = hlfir.minloc %arg0 : (!hlfir.expr<?xf32>) -> !hlfir.expr<1xi32>
    %17 = hlfir.minloc %arg0 dim %arg4 mask %arg2 back %arg5 : (!hlfir.expr<?xf32>, i32, !hlfir.expr<?x!fir.logical<4>>, i1) -> i32
    return
  }
  func.func @transformations(%arg0: !hlfir.expr<?xf32>, %arg1: !hlfir.expr<?x?xf32>, %arg2: i32, %arg3: f32, %arg4: !hlfir.expr<2xi32>) {
    %0 = hlfir.dot_product %arg0 %arg0 : (!hlfir.expr<?xf32>, !hlfir.expr<?xf32>) -> f32
    %1 = hlfir.matmul %arg1 %arg0 : (!hlfir.expr<?x?xf32>, !hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
    %2 = hlfir.matmul_transpose %arg1 %arg1 : (!hlfir.expr<?x?xf32>, !hlfir.expr<?x?xf32>) -> !hlfir.expr<?x?xf32>
    %3 = hlfir.transpose %arg1 : (!hlfir.expr<?x?xf32>) -> !hlfir.expr<?x?xf32>
    %4 = hlfir.cshift %arg0 %arg2 : (!hlfir.expr<?xf32>, i32) -> !hlfir.expr<?xf32>
    %5 = hlfir.cshift %arg0 %arg2 dim %arg2 : (!hlfir.expr<?xf32>, i32, i32) -> !hlfir.expr<?xf32>
    %6 = hlfir.eoshift %arg0 %arg2 : (!hlfir.expr<?xf32>, i32) -> !hlfir.expr<?xf32>
    %7 = hlfir.eoshift %arg0 %arg2 boundary %arg3 dim %arg2 : (!hlfir.expr<?xf32>, i32, f32, i32) -> !hlfir.expr<?xf32>
    %8 = hlfir.reshape %arg0 %arg4 : (!hlfir.expr<?xf32>, !hlfir.expr<2xi32>) -> !hlfir.expr<?x?xf32>
    %9 = hlfir.reshape %arg0 %arg4 pad %arg0 order %arg4 : (!hlfir.expr<?xf32>, !hlfir.expr<2xi32>, !hlfir.expr<?xf32>, !hlfir.expr<2xi32>) -> !hlfir.expr<?x?xf32>
    return
  }
  func.func @characters(%arg0: !hlfir.expr<!fir.char<1,?>>, %arg1: index, %arg2: i1) {
    %0 = hlfir.concat %arg0, %arg0 len %arg1 : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>, index) -> !hlfir.expr<!fir.char<1,?>>
    %1 = hlfir.set_length %arg0 len %arg1 : (!hlfir.expr<!fir.char<1,?>>, index) -> !hlfir.expr<!fir.char<1,?>>
    %2 = hlfir.get_length %arg0 : (!hlfir.expr<!fir.char<1,?>>) -> index
    %3 = hlfir.char_trim %arg0 : (!hlfir.expr<!fir.char<1,?>>) -> !hlfir.expr<!fir.char<1,?>>
    %4 = hlfir.char_extremum max, %arg0, %arg0 : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>) -> !hlfir.expr<!fir.char<1,?>>
    %5 = hlfir.cmpchar slt %arg0 %arg0 : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>) -> i1
    %6 = hlfir.index %arg0 in %arg0 : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>) -> i32
    %7 = hlfir.index %arg0 in %arg0 back %arg2 : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>, i1) -> i32
    return
  }
}
