// RUN: %python %root/test/syntax/roundtrip.py %s
// NO-REFERENCE: fir-opt 22 crashes on, or cannot read, each of these, which its .td files define.

module {
  func.func @f(%arg0: !fir.ref<i64>, %arg1: !fir.unsigned<4>, %arg2: !fir.void, %arg3: i32) {
    %0 = cuf.stream_cast %arg0 : !fir.ref<i64>
    %1 = fir.field_index x, !fir.type<p(l:i32){x:i32}>(%arg3) : i32
    return
  }
}
