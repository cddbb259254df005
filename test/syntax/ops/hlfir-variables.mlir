// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @variables(%arg0: !fir.ref<i32>, %arg1: !fir.ref<!fir.array<?x!fir.char<1,?>>>, %arg2: !fir.box<!fir.array<?xf32>>, %arg3: !fir.shape<1>, %arg4: index, %arg5: !fir.dscope, %arg6: !fir.ref<!fir.array<8xi8>>, %arg7: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %arg8: !fir.ref<!fir.box<!fir.heap<!fir.char<1,?>>>>, %arg9: !hlfir.expr<!fir.char<1,?>>, %arg10: i32, %arg11: i1) {
    %0:2 = hlfir.declare %arg0 storage(%arg6[4]) {uniq_name = "a"} : (!fir.ref<i32>, !fir.ref<!fir.array<8xi8>>) -> (!fir.ref<i32>, !fir.ref<i32>)
    %1:2 = hlfir.declare %arg1(%arg3) typeparams %arg4 dummy_scope %arg5 arg 1 {uniq_name = "b"} : (!fir.ref<!fir.array<?x!fir.char<1,?>>>, !fir.shape<1>, index, !fir.dscope) -> (!fir.box<!fir.array<?x!fir.char<1,?>>>, !fir.ref<!fir.array<?x!fir.char<1,?>>>)
    %2:2 = hlfir.declare %arg2 skip_rebox {uniq_name = "c"} : (!fir.box<!fir.array<?xf32>>) -> (!fir.box<!fir.array<?xf32>>, !fir.box<!fir.array<?xf32>>)
    hlfir.assign %arg10 to %arg0 : i32, !fir.ref<i32>
    hlfir.assign %arg10 to %arg0 temporary_lhs : i32, !fir.ref<i32>
    hlfir.assign %arg9 to %arg8 realloc keep_lhs_len : !hlfir.expr<!fir.char<1,?>>, !fir.ref<!fir.box<!fir.heap<!fir.char<1,?>>>>
    %3 = hlfir.null !fir.ref<none>
    %4:2 = hlfir.copy_in %arg2 to %arg7 : (!fir.box<!fir.array<?xf32>>, !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> (!fir.box<!fir.array<?xf32>>, i1)
    %5:2 = hlfir.copy_in %arg2 to %arg7 handle_optional %arg11 : (!fir.box<!fir.array<?xf32>>, !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, i1) -> (!fir.box<!fir.array<?xf32>>, i1)
    hlfir.copy_out %arg7, %arg11 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, i1) -> ()
    hlfir.copy_out %arg7, %arg11 to %arg2 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, i1, !fir.box<!fir.array<?xf32>>) -> ()
    return
  }
  func.func @designators(%arg0: !fir.ref<!fir.type<u{v:!fir.array<4xf32>}>>, %arg1: !fir.box<!fir.array<?x?xf32>>, %arg2: !fir.ref<complex<f32>>, %arg3: !fir.boxchar<1>, %arg4: !fir.shape<1>, %arg5: index, %arg6: !fir.ref<!fir.type<t{x:i32,y:f32}>>, %arg7: !fir.box<!fir.array<?x!fir.type<t{x:i32,y:f32}>>>) {
    %0 = hlfir.designate %arg0{"v"} <%arg4> (%arg5)  : (!fir.ref<!fir.type<u{v:!fir.array<4xf32>}>>, !fir.shape<1>, index) -> !fir.ref<f32>
    %1 = hlfir.designate %arg1 (%arg5:%arg5:%arg5, %arg5)  shape %arg4 : (!fir.box<!fir.array<?x?xf32>>, index, index, index, index, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
    %2 = hlfir.designate %arg2  real : (!fir.ref<complex<f32>>) -> !fir.ref<f32>
    %3 = hlfir.designate %arg2  imag : (!fir.ref<complex<f32>>) -> !fir.ref<f32>
    %4 = hlfir.designate %arg3  substr %arg5, %arg5  typeparams %arg5 : (!fir.boxchar<1>, index, index, index) -> !fir.boxchar<1>
    %5 = hlfir.parent_comp %arg6 : (!fir.ref<!fir.type<t{x:i32,y:f32}>>) -> !fir.ref<!fir.type<base{x:i32}>>
    %6 = hlfir.parent_comp %arg7 shape %arg4 : (!fir.box<!fir.array<?x!fir.type<t{x:i32,y:f32}>>>, !fir.shape<1>) -> !fir.box<!fir.array<?x!fir.type<base{x:i32}>>>
    return
  }
  func.func @expressions(%arg0: !hlfir.expr<?xf32>, %arg1: !fir.box<!fir.array<?xf32>>, %arg2: !fir.shape<1>, %arg3: index, %arg4: f32, %arg5: i1, %arg6: !hlfir.expr<!fir.char<1,?>>, %arg7: !hlfir.expr<?x!fir.char<1,?>>, %arg8: !fir.class<!fir.type<t{x:i32,y:f32}>>, %arg9: !hlfir.expr<!fir.type<t{x:i32,y:f32}>>) {
    %0 = hlfir.as_expr %arg1 : (!fir.box<!fir.array<?xf32>>) -> !hlfir.expr<?xf32>
    %1 = hlfir.as_expr %arg1 move %arg5 : (!fir.box<!fir.array<?xf32>>, i1) -> !hlfir.expr<?xf32>
    %2:3 = hlfir.associate %arg4 : (f32) -> (!fir.ref<f32>, !fir.ref<f32>, i1)
    %3:3 = hlfir.associate %arg7(%arg2) typeparams %arg3 {uniq_name = "x"} : (!hlfir.expr<?x!fir.char<1,?>>, !fir.shape<1>, index) -> (!fir.box<!fir.array<?x!fir.char<1,?>>>, !fir.ref<!fir.array<?x!fir.char<1,?>>>, i1)
    hlfir.end_associate %2#1, %2#2 : !fir.ref<f32>, i1
    %4 = hlfir.apply %arg0, %arg3 : (!hlfir.expr<?xf32>, index) -> f32
    %5 = hlfir.apply %arg7, %arg3 typeparams %arg3 : (!hlfir.expr<?x!fir.char<1,?>>, index, index) -> !hlfir.expr<!fir.char<1,?>>
    %6 = hlfir.no_reassoc %arg4 : f32
    %7 = hlfir.shape_of %arg0 : (!hlfir.expr<?xf32>) -> !fir.shape<1>
    %8 = hlfir.get_extent %arg2 {dim = 0 : index} : (!fir.shape<1>) -> index
    %9 = hlfir.elemental %arg2 : (!fir.shape<1>) -> !hlfir.expr<?xf32> {
    ^bb0(%arg10: index):
      hlfir.yield_element %arg4 : f32
    }
    %10 = hlfir.elemental %arg2 typeparams %arg3 unordered : (!fir.shape<1>, index) -> !hlfir.expr<?x!fir.char<1,?>> {
    ^bb0(%arg10: index):
      hlfir.yield_element %arg6 : !hlfir.expr<!fir.char<1,?>>
    }
    %11 = hlfir.elemental %arg2 mold %arg8 : (!fir.shape<1>, !fir.class<!fir.type<t{x:i32,y:f32}>>) -> !hlfir.expr<?x!fir.type<t{x:i32,y:f32}>?> {
    ^bb0(%arg10: index):
      hlfir.yield_element %arg8 : !fir.class<!fir.type<t{x:i32,y:f32}>>
    }
    %12 = hlfir.eval_in_mem : () -> !hlfir.expr<i32> {
    ^bb0(%arg10: !fir.ref<i32>):
    }
    %13 = hlfir.eval_in_mem shape %arg2 typeparams %arg3 : (!fir.shape<1>, index) -> !hlfir.expr<?x!fir.char<1,?>> {
    ^bb0(%arg10: !fir.ref<!fir.array<?x!fir.char<1,?>>>):
    }
    hlfir.destroy %arg0 : !hlfir.expr<?xf32>
    hlfir.destroy %arg9 finalize : !hlfir.expr<!fir.type<t{x:i32,y:f32}>>
    return
  }
  func.func @assignments(%arg0: !fir.ref<i32>, %arg1: i32, %arg2: !hlfir.expr<?x!fir.logical<4>>, %arg3: i1, %arg4: !fir.shape<1>, %arg5: !fir.box<!fir.array<?xf32>>, %arg6: index, %arg7: !fir.boxchar<1>, %arg8: !fir.class<!fir.type<t{x:i32,y:f32}>>) {
    hlfir.region_assign {
      hlfir.yield %arg1 : i32 cleanup {
        fir.call @x() : () -> ()
      }
    } to {
      hlfir.yield %arg0 : !fir.ref<i32>
    } user_defined_assign  (%arg9: i32) to (%arg10: !fir.ref<i32>) {
      fir.call @x() : () -> ()
    }
    hlfir.region_assign {
      hlfir.yield %arg5 : !fir.box<!fir.array<?xf32>>
    } to {
      hlfir.elemental_addr %arg4 : !fir.shape<1> {
      ^bb0(%arg9: index):
        hlfir.yield %arg0 : !fir.ref<i32>
      }
    }
    hlfir.region_assign {
      hlfir.yield %arg5 : !fir.box<!fir.array<?xf32>>
    } to {
      hlfir.elemental_addr %arg4 typeparams %arg6 unordered : !fir.shape<1>, index {
      ^bb0(%arg9: index):
        hlfir.yield %arg7 : !fir.boxchar<1>
      } cleanup {
        fir.call @x() : () -> ()
      }
    }
    hlfir.region_assign {
      hlfir.yield %arg5 : !fir.box<!fir.array<?xf32>>
    } to {
      hlfir.elemental_addr %arg4 mold %arg8 : !fir.shape<1>, !fir.class<!fir.type<t{x:i32,y:f32}>> {
      ^bb0(%arg9: index):
        hlfir.yield %arg8 : !fir.class<!fir.type<t{x:i32,y:f32}>>
      }
    }
    hlfir.forall lb {
      hlfir.yield %arg1 : i32
    } ub {
      hlfir.yield %arg1 : i32
    } step {
      hlfir.yield %arg1 : i32
    }  (%arg9: i32) {
      %0 = hlfir.forall_index "k" %arg9 : (i32) -> !fir.ref<i32>
      hlfir.forall lb {
        hlfir.yield %arg1 : i32
      } ub {
        hlfir.yield %arg1 : i32
      }  (%arg10: i32) {
        hlfir.forall_mask {
          hlfir.yield %arg3 : i1
        } do {
        }
      }
    }
    hlfir.where {
      %0 = hlfir.exactly_once : !hlfir.expr<?x!fir.logical<4>> {
        hlfir.yield %arg2 : !hlfir.expr<?x!fir.logical<4>>
      }
      hlfir.yield %0 : !hlfir.expr<?x!fir.logical<4>>
    } do {
      hlfir.elsewhere mask {
        hlfir.yield %arg2 : !hlfir.expr<?x!fir.logical<4>>
      } do {
        hlfir.elsewhere do {
        }
      }
    }
    return
  }
}
