// RUN: %python %root/test/syntax/roundtrip.py %s
// A region without a terminator may end in an op that has results.

module {
  func.func @f() {
    acc.kernel_environment {
      %0 = fir.undefined i32
    }
    return
  }
}
