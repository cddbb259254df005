// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @f(%arg0: index, %arg1: i32, %arg2: i1, %arg3: !fir.ref<i32>, %arg4: !fir.class<!fir.type<t{x:i32,y:f32}>>) {
    %0:2 = fir.do_loop %arg5 = %arg0 to %arg0 step %arg0 reduce(#fir.reduce_attr<add> -> %arg3 : !fir.ref<i32>, #fir.reduce_attr<max> -> %arg3 : !fir.ref<i32>) iter_args(%arg6 = %arg1) -> (index, i32) attributes {extra} {
      fir.result %arg5, %arg6 : index, i32
    }
    %1 = fir.do_loop %arg5 = %arg0 to %arg0 step %arg0 -> index {
      fir.result %arg5 : index
    }
    fir.do_loop %arg5 = %arg0 to %arg0 step %arg0 unordered {
    }
    %2:3 = fir.iterate_while (%arg5 = %arg0 to %arg0 step %arg0) and (%arg6 = %arg2) iter_args(%arg7 = %arg1) -> (index, i1, i32) {
      fir.result %arg5, %arg6, %arg7 : index, i1, i32
    }
    %3:2 = fir.iterate_while (%arg5 = %arg0 to %arg0 step %arg0) and (%arg6 = %arg2) iter_args(%arg7 = %arg1) -> (i32) attributes {extra} {
      fir.result %arg6, %arg7 : i1, i32
    }
    %4 = fir.iterate_while (%arg5 = %arg0 to %arg0 step %arg0) and (%arg6 = %arg2) {
      fir.result %arg6 : i1
    }
    %5:2 = fir.iterate_while (%arg5 = %arg0 to %arg0 step %arg0) and (%arg6 = %arg2) -> (index, i1) {
      fir.result %arg5, %arg6 : index, i1
    }
    fir.if %arg2 weights([1, 2]) {
    } else {
    } {extra}
    fir.do_concurrent {
      fir.do_concurrent.loop (%arg5, %arg6) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) local(@loc %arg3 -> %arg7 : !fir.ref<i32>) reduce(byref @red #fir.reduce_attr<add> %arg3 -> %arg8, @red #fir.reduce_attr<add> %arg3 -> %arg9 : !fir.ref<i32>, !fir.ref<i32>) {
      } {extra}
    }
    fir.do_concurrent {
      fir.do_concurrent.loop (%arg5) = (%arg0) to (%arg0) step (%arg0) {
      }
    }
    fir.if %arg2 {
    }
    %6 = fir.if %arg2 -> (i32) {
      fir.result %arg1 : i32
    } else {
      fir.result %arg1 : i32
    }
    fir.select %arg1 : i32 [1, ^bb1(%arg1 : i32), 2, ^bb2, unit, ^bb2]
  ^bb1(%7: i32):  // 3 preds: ^bb0, ^bb1, ^bb3
    fir.select_case %arg1 : i32 [#fir.point, %arg1, ^bb1(%arg1 : i32), #fir.interval, %arg1, %7, ^bb2, #fir.lower, %7, ^bb2, #fir.upper, %arg1, ^bb2, unit, ^bb2]
  ^bb2:  // 7 preds: ^bb0, ^bb0, ^bb1, ^bb1, ^bb1, ^bb1, ^bb3
    fir.select_rank %arg1 : i32 [1, ^bb3, -1, ^bb3, unit, ^bb3]
  ^bb3:  // 3 preds: ^bb2, ^bb2, ^bb2
    fir.select_type %arg4 : !fir.class<!fir.type<t{x:i32,y:f32}>> [#fir.type_is<!fir.type<t{x:i32,y:f32}>>, ^bb1(%arg1 : i32), #fir.class_is<!fir.type<t{x:i32,y:f32}>>, ^bb2, unit, ^bb4]
  ^bb4:  // pred: ^bb3
    fir.unreachable
  }
}
