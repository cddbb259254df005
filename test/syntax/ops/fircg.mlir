// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @f(%arg0: !fir.ref<i32>, %arg1: !fir.ref<!fir.array<?x!fir.char<1,?>>>, %arg2: !fir.box<!fir.array<?xf32>>, %arg3: index, %arg4: !fir.dscope, %arg5: !fir.ref<!fir.array<8xi8>>) {
    %0 = fircg.ext_embox %arg0 : (!fir.ref<i32>) -> !fir.box<i32>
    %1 = fircg.ext_embox %arg1(%arg3) origin %arg3[%arg3, %arg3, %arg3] path %arg3 substr %arg3, %arg3 typeparams %arg3 source_box %arg2 : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, index, index, index, index, index, index, index, index, index, !fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?x!fir.char<1,?>>>
    %2 = fircg.ext_rebox %arg2 : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
    %3 = fircg.ext_rebox %arg2(%arg3) origin %arg3[%arg3, %arg3, %arg3] path %arg3 substr %arg3, %arg3 : (!fir.box<!fir.array<?xf32>>, index, index, index, index, index, index, index, index) -> !fir.box<!fir.array<?xf32>>
    %4 = fircg.ext_array_coor %arg2<%arg3> : (!fir.box<!fir.array<?xf32>>, index) -> !fir.ref<f32>
    %5 = fircg.ext_array_coor %arg1(%arg3) origin %arg3[%arg3, %arg3, %arg3] path %arg3<%arg3> typeparams %arg3 : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, index, index, index, index, index, index, index, index) -> !fir.ref<!fir.char<1,?>>
    %6 = fircg.ext_declare %arg0 {uniq_name = "a"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %7 = fircg.ext_declare %arg1(%arg3) origin %arg3 typeparams %arg3 dummy_scope %arg4 arg 1 storage(%arg5[4]) {uniq_name = "b"} : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, index, index, index, !fir.dscope, !fir.ref<!fir.array<8xi8>>) -> !fir.ref<!fir.array<?x!fir.char<1,?>>>
    return
  }
}
