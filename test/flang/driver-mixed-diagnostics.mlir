// What a pass of fir-opt reports is a diagnostic like any other.
// RUN: fir-opt-py %s --test-side-effects --verify-diagnostics 2>&1 > /dev/null | diff - /dev/null
// RUN: fir-opt-py < %s --test-side-effects --verify-diagnostics

func.func @f(%p: !fir.ref<i32>) {
  // expected-remark @below {{found an instance of 'read'}}
  %0 = fir.load %p : !fir.ref<i32>
  return
}
