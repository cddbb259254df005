// The ops, types and attributes that fir and cuf have gained since LLVM 22.
// RUN: %python %root/test/syntax/roundtrip.py %s

module attributes {fir.allocation_policy = #fir.allocation_policy<stack_arrays = true, small_array_threshold = 16, total_stack_limit = 18446744073709551615>} {
  fir.module_debug_imports "inner" in "root" parent "middle" {
    fir.use_stmt "base" {hasOnlyWithRenames = true}
  }
  func.func @logical(%arg0: !fir.logical<4>, %arg1: i32) attributes {fir.proc_attrs = #fir.proc_attrs<pure, recursive>} {
    %0 = fir.logical_and %arg0, %arg0 : !fir.logical<4>
    %1 = fir.logical_or %0, %arg0 : !fir.logical<4>
    %2 = fir.eqv %arg1, %arg1 : i32
    %3 = fir.neqv %1, %arg0 : !fir.logical<4>
    %4 = fir.bitcast %2 : (i32) -> !fir.logical<4>
    fir.call @logical(%4, %arg1) proc_attrs<intrinsic> : (!fir.logical<4>, i32) -> ()
    return
  }
  func.func @loops(%arg0: i32, %arg1: f32) {
    fir.do_loop %arg2 = %arg0 to %arg0 step %arg0 unordered : i32 {
    }
    %0 = fir.do_loop %arg2 = %arg0 to %arg0 step %arg0 -> i32 : i32 attributes {note} {
      fir.result %arg2 : i32
    }
    %1 = fir.do_loop %arg2 = %arg0 to %arg0 step %arg0 iter_args(%arg3 = %arg1) -> (f32) : i32 {
      fir.result %arg3 : f32
    }
    return
  }
  func.func @boxes(%arg0: !fir.ref<!fir.array<?xf32>>, %arg1: index, %arg2: !fir.shape<1>, %arg3: !fir.box<!fir.array<*:f32>>, %arg4: !fir.class<none, volatile, corank:2>) {
    %0 = fir.create_box %arg0 lbs(%arg1) extents(%arg1) strides(%arg1) : (!fir.ref<!fir.array<?xf32>>, index, index, index) -> !fir.box<!fir.array<?xf32>>
    %1 = fir.shape_extents %arg2 : (!fir.shape<1>) -> index
    %2 = fir.embox %arg0(%arg2) optional {allocator_idx = 2 : i32} : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
    %3 = fir.rebox %2 optional : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
    %4 = fir.rebox_assumed_rank %arg3 lbs ones optional : (!fir.box<!fir.array<*:f32>>) -> !fir.box<!fir.array<*:f32>>
    %5 = fir.allocmem f32 {alignment = 64 : i64, info = #fir.acc_var_info<mayBeOptional = true>}
    return
  }
  func.func @debugging(%arg0: i32) {
    %0 = fir.dummy_scope : !fir.dscope
    fir.declare_value %arg0 dummy_scope %0 arg 1 {uniq_name = "n"} : i32
    fir.fake_use %arg0, %0 : i32, !fir.dscope
    return
  }
  func.func @cuda() {
    %0 = cuf.device_is_active : i1
    %1 = cuf.on_device : i1
    cuf.register_variable_static @table("table", 40) {deviceResident}
    return
  }
}
