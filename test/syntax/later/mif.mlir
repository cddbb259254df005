// Coarrays.
// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @f(%arg0: !fir.ref<!fir.box<!fir.heap<i32>, corank:1>>, %arg1: !fir.box<!fir.array<1xi64>>, %arg2: !fir.ref<i32>, %arg3: i32) {
    mif.alloc_coarray %arg0 lcobounds %arg1 ucobounds %arg1 stat %arg2 {uniq_name = "c"} : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>, !fir.box<!fir.array<1xi64>>, !fir.box<!fir.array<1xi64>>, !fir.ref<i32>) -> ()
    mif.get_coarray from %arg0[%arg3] to %arg2 : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>, i32, !fir.ref<i32>) -> ()
    mif.put_coarray from %arg2 to %arg0[%arg3] notify %arg2 : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>, i32, !fir.ref<i32>, !fir.ref<i32>) -> ()
    %0 = mif.coshape coarray %arg0 : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>) -> !fir.box<!fir.array<1xi64>>
    %1 = mif.lcobound coarray %arg0 dim %arg3 : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>, i32) -> i64
    %2 = mif.ucobound coarray %arg0 dim %arg3 : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>, i32) -> i64
    %3 = mif.image_index coarray %arg0 sub %arg1 team_number %arg3 : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>, !fir.box<!fir.array<1xi64>>, i32) -> i32
    %4 = mif.image_status %arg3 team %arg2 : (i32, !fir.ref<i32>) -> i32
    %5 = mif.this_image coarray %arg0 : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>) -> !fir.box<!fir.array<1xi64>>
    mif.dealloc_coarray %arg0 : (!fir.ref<!fir.box<!fir.heap<i32>, corank:1>>) -> ()
    return
  }
}
