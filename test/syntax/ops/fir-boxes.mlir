// RUN: %python %root/test/syntax/roundtrip.py %s

#map = affine_map<(d0) -> (d0)>
module {
  func.func @making(%arg0: !fir.ref<i32>, %arg1: !fir.ref<!fir.array<?x!fir.char<1,?>>>, %arg2: !fir.ref<!fir.type<t{x:i32,y:f32}>>, %arg3: !fir.class<!fir.type<t{x:i32,y:f32}>>, %arg4: !fir.shape<1>, %arg5: !fir.slice<1>, %arg6: index, %arg7: !fir.box<!fir.array<?xf32>>, %arg8: !fir.box<!fir.array<*:f32>>, %arg9: !fir.ref<!fir.char<1,?>>, %arg10: () -> (), %arg11: !fir.ref<tuple<i32>>) {
    %0 = fir.embox %arg0 {allocator_idx = 2 : i32} : (!fir.ref<i32>) -> !fir.box<i32>
    %1 = fir.embox %arg1(%arg4) [%arg5] typeparams %arg6 : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.shape<1>, !fir.slice<1>, index) -> !fir.box<!fir.array<?x!fir.char<1,?>>>
    %2 = fir.embox %arg2 source_box %arg3 : (!fir.ref<!fir.type<t{x:i32,y:f32}>>, !fir.class<!fir.type<t{x:i32,y:f32}>>) -> !fir.class<!fir.type<t{x:i32,y:f32}>>
    %3 = fir.embox %arg1(%arg4) typeparams %arg6 map #map : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.shape<1>, index) -> !fir.box<!fir.array<?x!fir.char<1,?>>>
    %4 = fir.rebox %arg7 : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
    %5 = fir.rebox %arg7(%arg4) : (!fir.box<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
    %6 = fir.rebox %arg7 [%arg5] : (!fir.box<!fir.array<?xf32>>, !fir.slice<1>) -> !fir.box<!fir.array<?xf32>>
    %7 = fir.rebox_assumed_rank %arg8 lbs ones : (!fir.box<!fir.array<*:f32>>) -> !fir.box<!fir.array<*:f32>>
    %8 = fir.emboxchar %arg9, %arg6 : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
    %9:2 = fir.unboxchar %8 : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index)
    %10 = fir.boxchar_len %8 : (!fir.boxchar<1>) -> index
    %11 = fir.emboxproc %arg10 : (() -> ()) -> !fir.boxproc<() -> ()>
    %12 = fir.emboxproc %arg10, %arg11 : (() -> (), !fir.ref<tuple<i32>>) -> !fir.boxproc<() -> ()>
    %13, %refTuple = fir.unboxproc %12 : (!fir.boxproc<() -> ()>) -> (() -> (), !fir.ref<tuple<i32>>)
    %14 = fir.boxproc_host %12 : (!fir.boxproc<() -> ()>) -> !fir.ref<tuple<i32>>
    return
  }
  func.func @inquiries(%arg0: !fir.box<!fir.array<?xf32>>, %arg1: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %arg2: !fir.class<!fir.type<t{x:i32,y:f32}>>, %arg3: index) {
    %0 = fir.box_addr %arg0 : (!fir.box<!fir.array<?xf32>>) -> !fir.ref<!fir.array<?xf32>>
    %1:3 = fir.box_dims %arg0, %arg3 : (!fir.box<!fir.array<?xf32>>, index) -> (index, index, index)
    %2 = fir.box_elesize %arg0 : (!fir.box<!fir.array<?xf32>>) -> index
    %3 = fir.box_isalloc %arg0 : (!fir.box<!fir.array<?xf32>>) -> i1
    %4 = fir.box_isarray %arg0 : (!fir.box<!fir.array<?xf32>>) -> i1
    %5 = fir.box_isptr %arg0 : (!fir.box<!fir.array<?xf32>>) -> i1
    %6 = fir.box_offset %arg1 base_addr : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.llvm_ptr<!fir.ref<!fir.array<?xf32>>>
    %7 = fir.box_rank %arg0 : (!fir.box<!fir.array<?xf32>>) -> i32
    %8 = fir.box_total_elements %arg0 : (!fir.box<!fir.array<?xf32>>) -> index
    %9 = fir.box_typecode %arg0 : (!fir.box<!fir.array<?xf32>>) -> i32
    %10 = fir.box_tdesc %arg2 : (!fir.class<!fir.type<t{x:i32,y:f32}>>) -> !fir.tdesc<none>
    %11 = fir.is_assumed_size %arg0 : (!fir.box<!fir.array<?xf32>>) -> i1
    %12 = fir.is_contiguous_box %arg0 whole : (!fir.box<!fir.array<?xf32>>) -> i1
    %13 = fir.is_contiguous_box %arg0 innermost : (!fir.box<!fir.array<?xf32>>) -> i1
    return
  }
  func.func @packing(%arg0: !fir.box<!fir.array<?xf32>>, %arg1: !fir.box<!fir.array<?x?x!fir.char<1,?>>>, %arg2: index) {
    %0 = fir.pack_array %arg0 heap whole : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
    %1 = fir.pack_array %arg1 stack innermost no_copy constraints  {max_size = 1 : ui64, max_element_size = 2 : ui64, min_stride = 4 : ui64} heuristics <loop_only> typeparams %arg2 is_safe [#fir.omp_safe_temp_array_copy, #fir.acc_safe_temp_array_copy] : (!fir.box<!fir.array<?x?x!fir.char<1,?>>>, index) -> !fir.box<!fir.array<?x?x!fir.char<1,?>>>
    fir.unpack_array %0 to %arg0 heap : !fir.box<!fir.array<?xf32>>
    fir.unpack_array %1 to %arg1 stack no_copy is_safe [#fir.omp_safe_temp_array_copy] : !fir.box<!fir.array<?x?x!fir.char<1,?>>>
    return
  }
}
