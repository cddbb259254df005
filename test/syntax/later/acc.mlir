// What acc has gained after the change "main".
// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  fir.global @g {acc.declare = #acc.declare<dataClause = acc_create>} : f32
  acc.routine "private" @r func(@f) seq 
  func.func @f(%arg0: !fir.ref<f32>) attributes {clause = #acc.data_clause<acc_copy>, loops = #acc.loop_loc<directive = loc("a.f90":1:2), loops = loc(fused["a.f90":1:2, "b.f90":3:4]), loc(unknown)>} {
    %0 = acc.copyin varPtr(%arg0 : !fir.ref<f32>) implicit(true) synthetic name("x") -> !fir.ref<f32>
    acc.delete accPtr(%0 : !fir.ref<f32>) synthetic
    return
  }
}
