// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  fir.global @a : i32
  fir.global internal @b(dense<[1, 2]> : tensor<2xi32>) {alignment = 4 : i64} constant target : !fir.array<2xi32>
  fir.global common @c(1 : i32) {data_attr = #cuf.cuda<device>} : i32
  fir.global weak @"d d" constant : !fir.type<p(l:i32){x:i32}> {
    fir.global_len "l", 5 : i32
    %0 = fir.undefined !fir.type<p(l:i32){x:i32}>
    fir.has_value %0 : !fir.type<p(l:i32){x:i32}>
  }
  fir.type_info @ti noinit extends !fir.type<u{x:i32}> : !fir.type<v{x:i32,y:f32}> dispatch_table {
    fir.dt_entry "m", @f
    fir.dt_entry "n", @f deferred
  } component_info {
    fir.dt_component "x" lbs [1, 2] init @a
  }
  fir.local {type = local} @loc : i32
  fir.declare_reduction @red : i32 init {
  ^bb0(%arg0: i32):
    fir.yield(%arg0 : i32)
  } combiner {
  ^bb0(%arg0: i32, %arg1: i32):
    fir.yield(%arg0 : i32)
  }
  fir.type_info @plain : !fir.type<t{x:i32,y:f32}>
  fir.type_info @flags abstract noinit nodestroy nofinal : !fir.type<t{x:i32,y:f32}> component_info {
    fir.dt_component "y"
  }
  fir.local {type = local_init} @copied : i32 init {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    fir.yield(%arg1 : !fir.ref<i32>)
  } copy {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    fir.yield(%arg1 : !fir.ref<i32>)
  } dealloc {
  ^bb0(%arg0: !fir.ref<i32>):
    fir.yield
  }
  fir.declare_reduction @by_reference : !fir.ref<i32> attributes {byref_element_type = i32} alloc {
    %0 = fir.alloca i32
    fir.yield(%0 : !fir.ref<i32>)
  } init {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    fir.yield(%arg1 : !fir.ref<i32>)
  } combiner {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    fir.yield(%arg0 : !fir.ref<i32>)
  } atomic {
  ^bb0(%arg0: !fir.ref<i32>, %arg1: !fir.ref<i32>):
    fir.yield
  } cleanup {
  ^bb0(%arg0: !fir.ref<i32>):
    fir.yield
  } data_ptr_ptr {
  ^bb0(%arg0: !fir.ref<i32>):
    fir.yield(%arg0 : !fir.ref<i32>)
  }
}
