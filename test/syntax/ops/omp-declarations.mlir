// RUN: %python %root/test/syntax/roundtrip.py %s

module attributes {omp.flags = #omp.flags<debug_kind = 1, assume_teams_oversubscription = true, assume_threads_oversubscription = true, assume_no_thread_state = true, assume_no_nested_parallelism = true, no_gpu_lib = true, openmp_device_version = 52>, omp.requires = #omp<clause_requires reverse_offload|unified_shared_memory>, omp.version = #omp.version<version = 52>} {
  func.func private @anywhere() attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to), automap = false>}
  func.func private @on_device() attributes {omp.declare_target = #omp.declaretarget<device_type = (nohost)>, omp.flags = #omp.flags<>, test.threads = #omp<numthreadstype strict>}
  omp.critical.declare @lock
  omp.critical.declare @"busy lock" hint(contended, speculative)
  omp.private {type = private} @scratch : f64
  omp.private {type = firstprivate} @seed : i32 init {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    omp.yield(%arg1 : !fir.ref<i32>)
  } copy {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    omp.yield(%arg1 : !fir.ref<i32>)
  } dealloc {
  ^bb0(%arg0: !fir.ref<i32>):
    omp.yield
  } {note = "kept"}
  omp.declare_reduction @by_value : f32 init {
  ^bb0(%arg0: f32):
    omp.yield(%arg0 : f32)
  } combiner {
  ^bb0(%arg0: f32, %arg1: f32):
    omp.yield(%arg1 : f32)
  } atomic {
  ^bb0(%arg0: !fir.ref<f32>, %arg1: !fir.ref<f32>):
    omp.yield
  }
  omp.declare_reduction @by_address : !llvm.ptr attributes {byref_element_type = f32} alloc {
    %0 = llvm.mlir.zero : !llvm.ptr
    omp.yield(%0 : !llvm.ptr)
  } init {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    omp.yield(%arg1 : !llvm.ptr)
  } combiner {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    omp.yield(%arg0 : !llvm.ptr)
  } cleanup {
  ^bb0(%arg0: !llvm.ptr):
    omp.yield
  } data_ptr_ptr {
  ^bb0(%arg0: !llvm.ptr):
    omp.yield(%arg0 : !llvm.ptr)
  }
  omp.declare_mapper @whole : !fir.type<cell{v:f32}> {
  ^bb0(%arg0: !fir.ref<!fir.type<cell{v:f32}>>):
    %0 = omp.map.info var_ptr(%arg0 : !fir.ref<!fir.type<cell{v:f32}>>, !fir.type<cell{v:f32}>) map_clauses(tofrom) capture(ByRef) -> !fir.ref<!fir.type<cell{v:f32}>>
    omp.declare_mapper.info map_entries(%0 : !fir.ref<!fir.type<cell{v:f32}>>)
  }
  omp.declare_mapper @nothing : i32 {
  ^bb0(%arg0: !fir.ref<i32>):
    omp.declare_mapper.info
  }
  func.func @storage(%arg0: !fir.ref<i32>, %arg1: !fir.ref<f32>, %arg2: i32, %arg3: i64, %arg4: index, %arg5: !fir.ref<!fir.type<cell{v:f32}>>) {
    %0 = omp.threadprivate %arg0 : !fir.ref<i32> -> !fir.ref<i32>
    omp.allocate_dir(%arg0 : !fir.ref<i32>)
    omp.allocate_dir(%arg0, %arg1 : !fir.ref<i32>, !fir.ref<f32>) align(16) allocator(%arg3)
    %1 = omp.target_allocmem %arg2 : i32, f32
    %2 = omp.target_allocmem %arg2 : i32, !fir.array<?x?x!fir.char<1,?>>(%arg2 : i32), %arg4, %arg4 {bindc_name = "words", uniq_name = "_QEwords"}
    omp.target_freemem %arg2, %2 : i32, i64
    %3 = omp.map.info var_ptr(%arg5 : !fir.ref<!fir.type<cell{v:f32}>>, !fir.type<cell{v:f32}>) map_clauses(to) capture(ByRef) mapper(@whole) -> !fir.ref<!fir.type<cell{v:f32}>>
    omp.critical {
      omp.terminator
    }
    omp.critical(@"busy lock") {
      omp.terminator
    }
    return
  }
}
