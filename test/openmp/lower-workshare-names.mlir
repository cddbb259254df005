// RUN: fir-opt-py --lower-workshare %s | FileCheck %s

// A copy function is named after its type. One of that name but of another type is passed over.
func.func private @_workshare_copy_f16(!fir.ref<bf16>, !fir.ref<bf16>)

// CHECK-LABEL: func @names(
// CHECK:      omp.single copyprivate(
// CHECK-SAME: @_workshare_copy_f16_ :
// CHECK-SAME: @_workshare_copy_box_ptr_Ux3xz64 :
// CHECK-SAME: @_workshare_copy_c8 :
// CHECK-SAME: @_workshare_copy_c32x5 :
// CHECK-SAME: @_workshare_copy_rec_cell :
// CHECK-SAME: @_workshare_copy_l32 :
// CHECK-SAME: @_workshare_copy_boxchar_c8xU :
// CHECK-SAME: @_workshare_copy_idx :
// CHECK-SAME: @_workshare_copy_tuple_i32XXf32_ :
func.func @names() {
  omp.workshare {
    %0 = fir.alloca f16
    %1 = fir.alloca !fir.box<!fir.ptr<!fir.array<?x3xcomplex<f64>>>>
    %2 = fir.alloca !fir.char<1>
    %3 = fir.alloca !fir.char<4,5>
    %4 = fir.alloca !fir.type<cell{count:i32}>
    %5 = fir.alloca !fir.logical<4>
    %6 = fir.alloca !fir.boxchar<1>
    %7 = fir.alloca index
    %8 = fir.alloca tuple<i32, f32>
    omp.terminator
  }
  return
}
