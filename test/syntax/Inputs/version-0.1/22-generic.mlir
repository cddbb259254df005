"builtin.module"() ({
  "fir.global"() <{alignment = 8 : i64, linkName = "internal", sym_name = "g", symref = @g, type = f32}> ({
  }) {acc.declare = #acc.declare<dataClause =  acc_create>} : () -> ()
  "func.func"() <{function_type = (!fir.ref<f32>, index, index, index, index, i32, !llvm.ptr) -> (), sym_name = "f"}> ({
  ^bb0(%arg0: !fir.ref<f32>, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: i32, %arg6: !llvm.ptr):
    %0 = "fir.declare"(%arg0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, storage_offset = 0 : ui64, uniq_name = "x"}> : (!fir.ref<f32>) -> !fir.ref<f32>
    %1 = "acc.bounds"(%arg2, %arg1, %arg3, %arg4) <{operandSegmentSizes = array<i32: 1, 0, 1, 1, 1>, strideInBytes = false}> : (index, index, index, index) -> !acc.data_bounds_ty
    %2 = "acc.copyin"(%0, %1) <{dataClause = #acc<data_clause acc_copyin>, implicit = false, modifiers = #acc<data_clause_modifier none>, name = "x", operandSegmentSizes = array<i32: 1, 0, 1, 0>, structured = true, varType = f32}> : (!fir.ref<f32>, !acc.data_bounds_ty) -> !fir.ref<f32>
    "acc.parallel"(%2) <{defaultAttr = #acc<defaultvalue present>, operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1>, selfAttr}> ({
      "acc.yield"() : () -> ()
    }) : (!fir.ref<f32>) -> ()
    %3 = "omp.map.info"(%arg6) <{map_capture_type = #omp<variable_capture_kind(ByRef)>, map_type = #omp<clause_map_flags to|attach_none>, name = "p", operandSegmentSizes = array<i32: 1, 0, 0, 0>, partial_map = false, var_type = i32}> : (!llvm.ptr) -> !llvm.ptr
    "omp.target"(%3) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0>}> ({
    ^bb0(%arg8: !llvm.ptr):
      "omp.terminator"() : () -> ()
    }) : (!llvm.ptr) -> ()
    "omp.task"(%arg6) <{depend_kinds = [#omp<clause_task_depend(taskdependin)>], operandSegmentSizes = array<i32: 0, 0, 1, 0, 0, 0, 0, 0, 0>}> ({
      "omp.terminator"() : () -> ()
    }) : (!llvm.ptr) -> ()
    "omp.simd"(%arg6, %arg5) <{linear_var_types = [i32], operandSegmentSizes = array<i32: 0, 0, 1, 1, 0, 0, 0>}> ({
      "omp.loop_nest"(%arg5, %arg5, %arg5) ({
      ^bb0(%arg7: i32):
        "omp.yield"() : () -> ()
      }) : (i32, i32, i32) -> ()
    }) : (!llvm.ptr, i32) -> ()
    "func.return"() : () -> ()
  }) {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} : () -> ()
}) : () -> ()

