// flang -fc1 -x cuda -emit-fir workspace.cuf, less the target's attributes and an unused string.
module {
  func.func @_QPsolve(%arg0: i32 {fir.bindc_name = "gpu"}, %arg1: i32 {fir.bindc_name = "n"}) {
    %c0_i64 = arith.constant 0 : i64
    %c0_i32 = arith.constant 0 : i32
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %0 = fir.dummy_scope : !fir.dscope
    %1 = fir.alloca i32
    fir.store %arg0 to %1 : !fir.ref<i32>
    %2 = fir.declare %1 dummy_scope %0 arg 1 {fortran_attrs = #fir.var_attrs<value>, uniq_name = "_QFsolveEgpu"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
    %3 = fir.alloca i32
    fir.store %arg1 to %3 : !fir.ref<i32>
    %4 = fir.declare %3 dummy_scope %0 arg 2 {fortran_attrs = #fir.var_attrs<value>, uniq_name = "_QFsolveEn"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
    %5 = cuf.alloc !fir.box<!fir.heap<!fir.array<?xf32>>> {bindc_name = "work", data_attr = #cuf.cuda<device>, uniq_name = "_QFsolveEwork"} -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %6 = fir.zero_bits !fir.heap<!fir.array<?xf32>>
    %7 = fir.shape %c0 : (index) -> !fir.shape<1>
    %8 = fir.embox %6(%7) {allocator_idx = 2 : i32} : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
    fir.store %8 to %5 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %9 = fir.declare %5 {data_attr = #cuf.cuda<device>, fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFsolveEwork"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    fir.call @_QPselect_gpu(%2) fastmath<contract> : (!fir.ref<i32>) -> ()
    %10 = fir.load %4 : !fir.ref<i32>
    %11 = fir.convert %9 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.ref<!fir.box<none>>
    %12 = fir.convert %c1 : (index) -> i64
    %13 = fir.convert %10 : (i32) -> i64
    fir.call @_FortranAAllocatableSetBounds(%11, %c0_i32, %12, %13) fastmath<contract> : (!fir.ref<!fir.box<none>>, i32, i64, i64) -> ()
    %14 = cuf.allocate %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> {data_attr = #cuf.cuda<device>} -> i32
    %15 = fir.load %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %16 = fir.box_addr %15 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    %17 = fir.convert %16 : (!fir.heap<!fir.array<?xf32>>) -> i64
    %18 = arith.cmpi ne, %17, %c0_i64 : i64
    fir.if %18 {
      %19 = cuf.deallocate %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> {data_attr = #cuf.cuda<device>} -> i32
    }
    cuf.free %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> {data_attr = #cuf.cuda<device>}
    return
  }
  func.func private @_QPselect_gpu(!fir.ref<i32>)
  func.func private @_FortranAAllocatableSetBounds(!fir.ref<!fir.box<none>>, i32, i64, i64) attributes {fir.runtime}
}
