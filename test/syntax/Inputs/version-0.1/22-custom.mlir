module {
  fir.global internal @g {acc.declare = #acc.declare<dataClause =  acc_create>, alignment = 8 : i64} : f32
  func.func @f(%arg0: !fir.ref<f32>, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: i32, %arg6: !llvm.ptr) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    %0 = fir.declare %arg0 {uniq_name = "x"} : (!fir.ref<f32>) -> !fir.ref<f32>
    %1 = acc.bounds lowerbound(%arg2 : index) extent(%arg1 : index) stride(%arg3 : index) startIdx(%arg4 : index)
    %2 = acc.copyin varPtr(%0 : !fir.ref<f32>) bounds(%1) -> !fir.ref<f32> {name = "x"}
    acc.parallel dataOperands(%2 : !fir.ref<f32>) {
      acc.yield
    } attributes {defaultAttr = #acc<defaultvalue present>, selfAttr}
    %3 = omp.map.info var_ptr(%arg6 : !llvm.ptr, i32) map_clauses(to, attach_none) capture(ByRef) -> !llvm.ptr {name = "p"}
    omp.target map_entries(%3 -> %arg7 : !llvm.ptr) {
      omp.terminator
    }
    omp.task depend(taskdependin -> %arg6 : !llvm.ptr) {
      omp.terminator
    }
    omp.simd linear(%arg6 = %arg5 : !llvm.ptr) {
      omp.loop_nest (%arg7) : i32 = (%arg5) to (%arg5) step (%arg5) {
        omp.yield
      }
    } {linear_var_types = [i32]}
    return
  }
}

