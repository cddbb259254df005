// RUN: fir-opt-py %s --load-pass-plugin=%S/watch_reals.py --watch-reals | filecheck %s

// CHECK:      fir.do_loop %[[I:.*]] = %
// CHECK:        %[[NAN:.*]] = math.isnan {{.*}}fastmath<contract>
// CHECK-NEXT:   fir.if %[[NAN]] {
// CHECK:          fir.call @_FortranAioOutputAscii(
// CHECK-NEXT:     %[[INDEX:.*]] = fir.convert %[[I]] : (index) -> i64
// CHECK-NEXT:     fir.call @_FortranAioOutputInteger64(%{{.*}}, %[[INDEX]])
// CHECK:      fir.string_lit "root is NaN at index"
func.func @roots(%n: index, %x: f32) {
  %root = fir.alloca f32 {bindc_name = "root"}
  fir.do_loop %i = %n to %n step %n {
    %0 = math.sqrt %x fastmath<contract> : f32
    fir.store %0 to %root : !fir.ref<f32>
  }
  return
}
