// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @constants() {
    %0 = fir.undefined i32
    %1 = fir.zero_bits !fir.ref<i32>
    %2 = fir.absent !fir.box<!fir.array<?xf32>>
    %3 = fir.string_lit "a{\22\C3\A9"(5) : !fir.char<1,5>
    %4 = fir.string_lit [1, 2](2) : !fir.char<2,2>
    %5 = fir.string_lit dense<[1, 2]> : vector<2xi16>(2) : !fir.char<2,2>
    %6 = fir.type_desc !fir.type<t{x:i32,y:f32}>
    %7 = fir.assumed_size_extent : index
    %8 = fir.is_assumed_size_extent %7 : (index) -> i1
    %9 = fir.is_present %2 : (!fir.box<!fir.array<?xf32>>) -> i1
    return
  }
  func.func @arithmetic(%arg0: complex<f32>, %arg1: f32) {
    %0 = fir.addc %arg0, %arg0 : complex<f32>
    %1 = fir.subc %arg0, %arg0 {fastmath = #arith.fastmath<contract>} : complex<f32>
    %2 = fir.mulc %arg0, %arg0 : complex<f32>
    %3 = fir.divc %arg0, %arg0 : complex<f32>
    %4 = fir.negc %arg0 : complex<f32>
    %5 = fir.cmpc "oeq", %arg0, %arg0 {fastmath = #arith.fastmath<contract>} : complex<f32>
    %6 = fir.cmpc "une", %arg0, %arg0 {fastmath = #arith.fastmath<none>} : complex<f32>
    %7 = fir.convert %arg1 : (f32) -> i32
    %8 = fir.no_reassoc %arg1 : f32
    return
  }
  func.func @aggregates(%arg0: !fir.type<t{x:i32,y:f32}>, %arg1: !fir.array<4x4xi32>, %arg2: i32) {
    %0 = fir.extract_value %arg0, ["x", !fir.type<t{x:i32,y:f32}>] : (!fir.type<t{x:i32,y:f32}>) -> i32
    %1 = fir.insert_value %arg1, %arg2, [0 : index, 1 : index] : (!fir.array<4x4xi32>, i32) -> !fir.array<4x4xi32>
    %2 = fir.insert_on_range %arg1, %arg2 from (0, 1) to (2, 3) : (!fir.array<4x4xi32>, i32) -> !fir.array<4x4xi32>
    %3 = fir.insert_on_range %arg1, %arg2 from (1, 1) to (1, 1) : (!fir.array<4x4xi32>, i32) -> !fir.array<4x4xi32>
    return
  }
  func.func @shapes(%arg0: index, %arg1: !fir.field) {
    %0 = fir.shape %arg0 : (index) -> !fir.shape<1>
    %1 = fir.shape_shift %arg0, %arg0 : (index, index) -> !fir.shapeshift<1>
    %2 = fir.shift %arg0 : (index) -> !fir.shift<1>
    %3 = fir.slice %arg0, %arg0, %arg0 : (index, index, index) -> !fir.slice<1>
    %4 = fir.slice %arg0, %arg0, %arg0 path %arg1 substr %arg0, %arg0 : (index, index, index, !fir.field, index, index) -> !fir.slice<1>
    return
  }
  func.func @array_values(%arg0: !fir.ref<!fir.array<?x!fir.char<1,?>>>, %arg1: !fir.box<!fir.array<?xf32>>, %arg2: !fir.shape<1>, %arg3: !fir.slice<1>, %arg4: index, %arg5: f32, %arg6: !fir.ref<!fir.char<1,?>>) {
    %0 = fir.array_load %arg1 : (!fir.box<!fir.array<?xf32>>) -> !fir.array<?xf32>
    %1 = fir.array_load %arg0(%arg2) [%arg3] typeparams %arg4 : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.shape<1>, !fir.slice<1>, index) -> !fir.array<?x!fir.char<1,?>>
    %2 = fir.array_fetch %0, %arg4 : (!fir.array<?xf32>, index) -> f32
    %3 = fir.array_fetch %1, %arg4 typeparams %arg4 : (!fir.array<?x!fir.char<1,?>>, index, index) -> !fir.ref<!fir.char<1,?>>
    %4 = fir.array_update %0, %arg5, %arg4 : (!fir.array<?xf32>, f32, index) -> !fir.array<?xf32>
    %5:2 = fir.array_modify %0, %arg4 : (!fir.array<?xf32>, index) -> (!fir.ref<f32>, !fir.array<?xf32>)
    %6:2 = fir.array_modify %1, %arg4 typeparams %arg4 : (!fir.array<?x!fir.char<1,?>>, index, index) -> (!fir.ref<!fir.char<1,?>>, !fir.array<?x!fir.char<1,?>>)
    %7 = fir.array_access %1, %arg4 typeparams %arg4 : (!fir.array<?x!fir.char<1,?>>, index, index) -> !fir.ref<!fir.char<1,?>>
    %8 = fir.array_amend %1, %7 : (!fir.array<?x!fir.char<1,?>>, !fir.ref<!fir.char<1,?>>) -> !fir.array<?x!fir.char<1,?>>
    fir.array_merge_store %0, %4 to %arg1 : !fir.array<?xf32>, !fir.array<?xf32>, !fir.box<!fir.array<?xf32>>
    fir.array_merge_store %1, %8 to %arg0[%arg3] typeparams %arg4 : !fir.array<?x!fir.char<1,?>>, !fir.array<?x!fir.char<1,?>>, !fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.slice<1>, index
    return
  }
  func.func @calls(%arg0: i32, %arg1: (i32) -> i32, %arg2: !fir.class<!fir.type<t{x:i32,y:f32}>>) {
    fir.call @p() : () -> ()
    %0 = fir.call @g(%arg0) proc_attrs<pure, bind_c> fastmath<contract> {inline_attr = #fir.inline_attrs<no_inline>} : (i32 {llvm.noundef}) -> (i32 {llvm.signext})
    %1 = fir.call %arg1(%arg0) : (i32) -> i32
    %2:2 = fir.call @two() : () -> (i32, f32)
    %3 = fir.call @procedure() : () -> ((i32) -> i32)
    fir.dispatch "m"(%arg2 : !fir.class<!fir.type<t{x:i32,y:f32}>>)
    %4 = fir.dispatch "m"(%arg2 : !fir.class<!fir.type<t{x:i32,y:f32}>>) (%arg2, %arg0 : !fir.class<!fir.type<t{x:i32,y:f32}>>, i32) -> i32 proc_attrs <pure> {pass_arg_pos = 0 : i32}
    return
  }
  func.func private @types(!fir.int<4>, !fir.len, !fir.vector<4:f32>, !fir.char<2>, !fir.array<*:f32>, !fir.class<!fir.ptr<none>, volatile>, !fir.llvm_ptr<!fir.ref<i32>>, !fir.type<packed<{a:i8,b:i32}>>, !fir.type<empty>, !fir.type<node{next:!fir.box<!fir.ptr<!fir.type<node>>>}>, tuple<!fir.ref<i32>, i64>, !fir.ref<!llvm.struct<(ptr, i32)>>, !fir.ref<vector<4xf32>>, !hlfir.expr<2x?x!fir.type<t{x:i32,y:f32}>?>)
}
