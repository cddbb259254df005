// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @allocation(%arg0: index, %arg1: i32) {
    %0 = fir.alloca i32
    %1 = fir.alloca !fir.array<?x!fir.char<1,?>>(%arg1 : i32), %arg0 {bindc_name = "x", pinned, uniq_name = "_QEx"}
    %2 = fir.allocmem !fir.array<?x?xi32>, %arg0, %arg0 {uniq_name = "x"}
    %3 = fir.allocmem !fir.char<1,?>(%arg1 : i32)
    fir.freemem %3 : !fir.heap<!fir.char<1,?>>
    return
  }
  func.func @access(%arg0: !fir.ref<i32>, %arg1: !fir.ref<!fir.array<4xi32>>, %arg2: !fir.ref<!fir.char<1,?>>, %arg3: !fir.ref<!fir.char<4,?>>, %arg4: index) {
    %0 = fir.load %arg0 : !fir.ref<i32>
    %1 = fir.load %arg0 {nontemporal} : !fir.ref<i32>
    fir.store %0 to %arg0 : !fir.ref<i32>
    fir.store %0 to %arg0 {nontemporal} : !fir.ref<i32>
    fir.prefetch %arg0 {read, data, localityHint = 3 : i32} : !fir.ref<i32>
    fir.prefetch %arg0 {write, instruction, localityHint = 0 : i32} : !fir.ref<i32>
    fir.copy %arg1 to %arg1 : !fir.ref<!fir.array<4xi32>>, !fir.ref<!fir.array<4xi32>>
    fir.copy %arg1 to %arg1 no_overlap : !fir.ref<!fir.array<4xi32>>, !fir.ref<!fir.array<4xi32>>
    fir.char_convert %arg2 for %arg4 to %arg3 : !fir.ref<!fir.char<1,?>>, index, !fir.ref<!fir.char<4,?>>
    %2 = fir.volatile_cast %arg0 : (!fir.ref<i32>) -> !fir.ref<i32, volatile>
    return
  }
  func.func @results(%arg0: !fir.box<!fir.heap<!fir.array<?xf32>>>, %arg1: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %arg2: !fir.array<?x!fir.char<1,?>>, %arg3: !fir.ref<!fir.array<?x!fir.char<1,?>>>, %arg4: !fir.shape<1>, %arg5: index) {
    fir.save_result %arg0 to %arg1 : !fir.box<!fir.heap<!fir.array<?xf32>>>, !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    fir.save_result %arg2 to %arg3(%arg4) typeparams %arg5 : !fir.array<?x!fir.char<1,?>>, !fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.shape<1>, index
    return
  }
  func.func @variables(%arg0: !fir.ref<i32>, %arg1: !fir.ref<!fir.array<?x!fir.char<1,?>>>, %arg2: !fir.shape<1>, %arg3: index, %arg4: !fir.ref<!fir.array<8xi8>>) {
    %0 = fir.dummy_scope : !fir.dscope
    %1 = fir.declare %arg0 {uniq_name = "a"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %2 = fir.declare %arg1(%arg2) typeparams %arg3 dummy_scope %0 arg 2 {fortran_attrs = #fir.var_attrs<intent_in, target>, uniq_name = "b"} : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.shape<1>, index, !fir.dscope) -> !fir.ref<!fir.array<?x!fir.char<1,?>>>
    %3 = fir.declare %arg0 dummy_scope %0 {data_attr = #cuf.cuda<device>, uniq_name = "c"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
    %4 = fir.declare %arg0 storage(%arg4[4]) {uniq_name = "d"} : (!fir.ref<i32>, !fir.ref<!fir.array<8xi8>>) -> !fir.ref<i32>
    fir.use_stmt "m"
    fir.use_stmt "m" only_symbols[[@x, @y]] renames[[#fir.use_rename<"z", @x>]]
    return
  }
  func.func @addresses(%arg0: !fir.ref<!fir.array<4x!fir.type<t{x:i32,y:f32}>>>, %arg1: !fir.ref<!fir.array<?x!fir.char<1,?>>>, %arg2: !fir.ref<!fir.array<?xf32>>, %arg3: !fir.box<!fir.array<?xf32>>, %arg4: !fir.shape<1>, %arg5: !fir.slice<1>, %arg6: index, %arg7: i32) {
    %0 = fir.address_of(@x) : !fir.ref<i32>
    %1 = fir.coordinate_of %arg0, %arg6 : (!fir.ref<!fir.array<4x!fir.type<t{x:i32,y:f32}>>>, index) -> !fir.ref<!fir.type<t{x:i32,y:f32}>>
    %2 = fir.coordinate_of %arg0, %arg6, y : (!fir.ref<!fir.array<4x!fir.type<t{x:i32,y:f32}>>>, index) -> !fir.ref<f32>
    %3 = fir.array_coor %arg3 %arg6 : (!fir.box<!fir.array<?xf32>>, index) -> !fir.ref<f32>
    %4 = fir.array_coor %arg1(%arg4) [%arg5] %arg6 typeparams %arg6 : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.shape<1>, !fir.slice<1>, index, index) -> !fir.ref<!fir.char<1,?>>
    %5 = fir.field_index x, !fir.type<t{x:i32,y:f32}>
    %6 = fir.len_param_index l, !fir.type<p(l:i32){x:i32}>
    return
  }
}
