// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @collectives(%arg0: !fir.box<i32>, %arg1: i32, %arg2: !fir.ref<i32>, %arg3: !fir.box<!fir.char<1,?>>) {
    %0 = mif.init -> i32
    mif.co_broadcast %arg0 source %arg1 : (!fir.box<i32>, i32)
    mif.co_broadcast %arg0 source %arg1 stat %arg2 errmsg %arg3 : (!fir.box<i32>, i32, !fir.ref<i32>, !fir.box<!fir.char<1,?>>)
    mif.co_max %arg0 : (!fir.box<i32>)
    mif.co_max %arg0 result %arg1 stat %arg2 errmsg %arg3 : (!fir.box<i32>, i32, !fir.ref<i32>, !fir.box<!fir.char<1,?>>)
    mif.co_min %arg0 : (!fir.box<i32>)
    mif.co_min %arg0 result %arg1 stat %arg2 errmsg %arg3 : (!fir.box<i32>, i32, !fir.ref<i32>, !fir.box<!fir.char<1,?>>)
    mif.co_sum %arg0 : (!fir.box<i32>)
    mif.co_sum %arg0 result %arg1 stat %arg2 errmsg %arg3 : (!fir.box<i32>, i32, !fir.ref<i32>, !fir.box<!fir.char<1,?>>)
    return
  }
  func.func @images(%arg0: !fir.box<i32>, %arg1: !fir.box<none>, %arg2: i32, %arg3: !fir.ref<i32>, %arg4: !fir.box<!fir.char<1,?>>) {
    %0 = mif.num_images : () -> i32
    %1 = mif.num_images team_number %arg2 : (i32) -> i32
    %2 = mif.num_images team %arg1 : (!fir.box<none>) -> i32
    %3 = mif.this_image : () -> i32
    %4 = mif.this_image coarray %arg0 team %arg1 dim %arg2 : (!fir.box<i32>, i32, !fir.box<none>) -> i32
    mif.sync_all : () -> ()
    mif.sync_all stat %arg3 errmsg %arg4 : (!fir.ref<i32>, !fir.box<!fir.char<1,?>>) -> ()
    mif.sync_images : () -> ()
    mif.sync_images image_set %arg0 stat %arg3 errmsg %arg4 : (!fir.box<i32>, !fir.ref<i32>, !fir.box<!fir.char<1,?>>) -> ()
    mif.sync_memory : () -> ()
    mif.sync_memory stat %arg3 errmsg %arg4 : (!fir.ref<i32>, !fir.box<!fir.char<1,?>>) -> ()
    return
  }
  func.func @teams(%arg0: !fir.box<none>, %arg1: i32, %arg2: !fir.ref<i32>, %arg3: !fir.box<!fir.char<1,?>>) {
    mif.form_team team_number %arg1 team_var %arg0 : (i32, !fir.box<none>) -> ()
    mif.form_team team_number %arg1 team_var %arg0 new_index %arg1 stat %arg2 errmsg %arg3 : (i32, !fir.box<none>, i32, !fir.ref<i32>, !fir.box<!fir.char<1,?>>) -> ()
    %0 = mif.get_team : () -> !fir.box<none>
    %1 = mif.get_team level %arg1 : (i32) -> !fir.box<none>
    %2 = mif.team_number : () -> i64
    %3 = mif.team_number team %arg0 : (!fir.box<none>) -> i64
    mif.sync_team %arg0 : (!fir.box<none>) -> ()
    mif.sync_team %arg0 stat %arg2 errmsg %arg3 : (!fir.box<none>, !fir.ref<i32>, !fir.box<!fir.char<1,?>>) -> ()
    mif.change_team %arg0 : (!fir.box<none>) {
      mif.end_team : () -> ()
    }
    mif.change_team %arg0 stat %arg2 errmsg %arg3 : (!fir.box<none>, !fir.ref<i32>, !fir.box<!fir.char<1,?>>) {
      mif.end_team stat %arg2 errmsg %arg3 : (!fir.ref<i32>, !fir.box<!fir.char<1,?>>) -> ()
    }
    return
  }
}
