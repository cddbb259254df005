// FIR's own attributes, as clauses and as properties.
// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  fir.global external @table <{alignment = 64 : i64, section = "s"}> {note} constant : i32
  fir.type_info "private" @t noinit : !fir.type<t{i:i32}>
  fir.declare_reduction @sum : f32 byref_element_type(f32) init {
  ^bb0(%arg0: f32):
    fir.yield(%arg0 : f32)
  } combiner {
  ^bb0(%arg0: f32, %arg1: f32):
    fir.yield(%arg0 : f32)
  }
  func.func @variables(%arg0: f32, %arg1: !fir.ref<!fir.type<u{p:!fir.box<!fir.ptr<f32>>}>>, %arg2: !fir.box<f32>) {
    %0 = fir.alloca f32 <{bindc_name = "x", pinned}> {note}
    %1 = fir.alloca !llvm.ptr <{pinned}>
    %2 = fir.declare %0 uniq_name("x") fortran_attrs<optional, target> data_attr(#cuf.cuda<device>) alignment(16) {note} : (!fir.ref<f32>) -> !fir.ref<f32>
    %3:2 = hlfir.declare %arg2 skip_rebox uniq_name("") : (!fir.box<f32>) -> (!fir.box<f32>, !fir.box<f32>)
    %4 = fircg.ext_declare %0 uniq_name("x") : (!fir.ref<f32>) -> !fir.ref<f32>
    %5:3 = hlfir.associate %arg0 uniq_name("copy") {adapt.valuebyref} : (f32) -> (!fir.ref<f32>, !fir.ref<f32>, i1)
    %6 = hlfir.designate %arg1{"p"}   fortran_attrs<pointer> : (!fir.ref<!fir.type<u{p:!fir.box<!fir.ptr<f32>>}>>) -> !fir.ref<!fir.box<!fir.ptr<f32>>>
    fir.declare_value %arg0 uniq_name("x") : f32
    %7 = fir.load %0 <{invariant}> : !fir.ref<f32>
    fir.store %7 to %0 <{nontemporal}> : !fir.ref<f32>
    return
  }
  func.func @others(%arg0: complex<f32>, %arg1: !fir.class<!fir.type<t{i:i32}>>, %arg2: !fir.ref<f32>) attributes {kinds = #fir<loc_kind_array[<base>, <inclusion>]>} {
    fir.use_stmt "base" hasOnlyWithRenames true
    %0 = fir.mulc %arg0, %arg0 fastmath(nnan,contract) : complex<f32>
    %1 = fir.embox %arg2 allocator_idx(2) : (!fir.ref<f32>) -> !fir.box<f32>
    fir.dispatch "m"(%arg1 : !fir.class<!fir.type<t{i:i32}>>) (%arg1 : !fir.class<!fir.type<t{i:i32}>>) pass_arg_pos(0) arg_attrs([{note}])
    fir.call @f() fastmath<contract> <{inline_attr = #fir.inline_attrs<no_inline>}> : () -> ()
    return
  }
}
