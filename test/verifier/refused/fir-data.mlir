// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%i: index) {
  // expected-error @below {{invalid type for allocation}}
  %0 = fir.alloca !fir.array<?x?xf32>, %i
  return
}

// -----

func.func @f() {
  // expected-error @below {{invalid type for allocation}}
  %0 = fir.allocmem !fir.type<u{v:!fir.array<?xf32>}>
  return
}

// -----

func.func @f() {
  // expected-error @below {{LEN params do not correspond to type}}
  %0 = fir.alloca !fir.char<1,?>
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{LEN params do not correspond to type}}
  %0 = fir.alloca !fir.type<p(l:i32){a:i32}>(%n, %n : i32, i32)
  return
}

// -----

func.func @f() {
  // expected-error @below {{cannot allocate !fir.box of unknown rank or type}}
  %0 = fir.allocmem !fir.class<!fir.array<*:f32>>
  return
}

// -----

func.func @f(%n: i32, %ref: !fir.ref<f32>) {
  // expected-error @below {{store value type must match memory reference type}}
  "fir.store"(%n, %ref) : (i32, !fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %mat: !fir.ref<!fir.array<2x3xf32>>) {
  // expected-error @below {{source and destination must have the same value type}}
  fir.copy %arr to %mat : !fir.ref<!fir.array<3xf32>>, !fir.ref<!fir.array<2x3xf32>>
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %mat: !fir.ref<!fir.array<2x3xf32>>, %s1: !fir.shape<1>) {
  // expected-error @below {{value type must match memory reference type}}
  fir.save_result %seq to %mat(%s1) : !fir.array<3xf32>, !fir.ref<!fir.array<2x3xf32>>, !fir.shape<1>
  return
}

// -----

func.func @f(%any: !fir.box<!fir.array<*:f32>>, %to: !fir.ref<!fir.box<!fir.array<*:f32>>>) {
  // expected-error @below {{cannot save !fir.box of unknown rank or type}}
  fir.save_result %any to %to : !fir.box<!fir.array<*:f32>>, !fir.ref<!fir.box<!fir.array<*:f32>>>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %to: !fir.ref<!fir.box<!fir.array<?xf32>>>, %s1: !fir.shape<1>) {
  // expected-error @below {{must not have shape or length operands if the value is a fir.box}}
  fir.save_result %box to %to(%s1) : !fir.box<!fir.array<?xf32>>, !fir.ref<!fir.box<!fir.array<?xf32>>>, !fir.shape<1>
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %arr: !fir.ref<!fir.array<3xf32>>) {
  // expected-error @below {{shape operand must be provided and have the value rank when the value is a fir.array}}
  fir.save_result %seq to %arr : !fir.array<3xf32>, !fir.ref<!fir.array<3xf32>>
  return
}

// -----

func.func @f(%v: !fir.type<t{a:i32,v:!fir.array<3xf32>}>, %rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, %s1: !fir.shape<1>) {
  // expected-error @below {{shape operand should only be provided if the value is a fir.array}}
  fir.save_result %v to %rec(%s1) : !fir.type<t{a:i32,v:!fir.array<3xf32>}>, !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, !fir.shape<1>
  return
}

// -----

func.func @f(%v: !fir.type<p(l:i32){a:i32}>, %pdt: !fir.ref<!fir.type<p(l:i32){a:i32}>>) {
  // expected-error @below {{length parameters number must match with the value type length parameters}}
  fir.save_result %v to %pdt : !fir.type<p(l:i32){a:i32}>, !fir.ref<!fir.type<p(l:i32){a:i32}>>
  return
}

// -----

func.func @f(%v: !fir.array<3x!fir.char<1,?>>, %to: !fir.ref<!fir.array<3x!fir.char<1,?>>>, %s1: !fir.shape<1>, %i: index) {
  // expected-error @below {{no more than one length parameter must be provided for character value}}
  fir.save_result %v to %to(%s1) typeparams %i, %i : !fir.array<3x!fir.char<1,?>>, !fir.ref<!fir.array<3x!fir.char<1,?>>>, !fir.shape<1>, index, index
  return
}

// -----

func.func @f(%seq: !fir.array<3xf32>, %arr: !fir.ref<!fir.array<3xf32>>, %s1: !fir.shape<1>, %i: index) {
  // expected-error @below {{length parameters must not be provided for this value type}}
  fir.save_result %seq to %arr(%s1) typeparams %i : !fir.array<3xf32>, !fir.ref<!fir.array<3xf32>>, !fir.shape<1>, index
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{whose minimum value is 0 whose maximum value is 3}}
  "fir.prefetch"(%ref) <{localityHint = 4 : i32}> : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{invalid type conversion}}
  %0 = fir.convert %x : (f32) -> !fir.logical<4>
  return
}

// -----

func.func @f(%sbox: !fir.box<f32>) {
  // expected-error @below {{invalid type conversion}}
  %0 = fir.convert %sbox : (!fir.box<f32>) -> !fir.class<f32>
  return
}

// -----

func.func @f(%v: vector<4xi32>) {
  // expected-error @below {{invalid type conversion}}
  %0 = fir.convert %v : (vector<4xi32>) -> !fir.vector<2:i32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{types must be identical except for volatility}}
  %0 = fir.volatile_cast %ref : (!fir.ref<f32>) -> !fir.ref<i32, volatile>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index, %str: !fir.ref<!fir.char<1,4>>) {
  // expected-error @below {{not a reference to a character}}
  fir.char_convert %ref for %i to %str : !fir.ref<f32>, index, !fir.ref<!fir.char<1,4>>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %i: index) {
  // expected-error @below {{buffers must have different KIND values}}
  fir.char_convert %str for %i to %str : !fir.ref<!fir.char<1,4>>, index, !fir.ref<!fir.char<1,4>>
  return
}

// -----

func.func @f(%a: !fir.ref<!fir.array<*:f32>>, %i: index) {
  // expected-error @below {{cannot find coordinate in unknown shape}}
  %0 = fir.coordinate_of %a, %i : (!fir.ref<!fir.array<*:f32>>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%a: !fir.ref<!fir.array<?x3xf32>>, %i: index) {
  // expected-error @below {{cannot find coordinate with unknown extents}}
  %0 = fir.coordinate_of %a, %i, %i : (!fir.ref<!fir.array<?x3xf32>>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index) {
  // expected-error @below {{cannot apply to this element type}}
  %0 = fir.coordinate_of %ref, %i : (!fir.ref<f32>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%any: !fir.box<!fir.array<*:f32>>, %i: index) {
  // expected-error @below {{cannot apply to array of unknown rank}}
  %0 = fir.coordinate_of %any, %i : (!fir.box<!fir.array<*:f32>>, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%a: !fir.box<!fir.array<?x!fir.type<p(l:i32){a:i32}>>>, %i: index) {
  %0 = fir.len_param_index l, !fir.type<p(l:i32){a:i32}>
  // expected-error @below {{too many operands for len_param_index case}}
  %1 = fir.coordinate_of %a, %i, %0 : (!fir.box<!fir.array<?x!fir.type<p(l:i32){a:i32}>>>, index, !fir.len) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) {
  %0 = fir.len_param_index l, !fir.type<p(l:i32){a:i32}>
  // expected-error @below {{len_param_index type not compatible with reference type}}
  %1 = fir.coordinate_of %rec, %0 : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, !fir.len) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>) {
  %0 = fir.field_index a, !fir.type<p(l:i32){a:i32}>
  // expected-error @below {{field_index type not compatible with reference type}}
  %1 = fir.coordinate_of %rec, %0 : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, !fir.field) -> !fir.ref<i32>
  return
}

// -----

func.func @f(%sbox: !fir.box<f32>) {
  %0 = "fir.field_index"() <{field_id = "a", on_type = f32}> : () -> !fir.field
  // expected-error @below {{field_index not applied to !fir.type}}
  %1 = fir.coordinate_of %sbox, %0 : (!fir.box<f32>, !fir.field) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %i: index) {
  // expected-error @below {{cannot apply to character singleton}}
  %0 = fir.coordinate_of %str, %i, %i : (!fir.ref<!fir.char<1,4>>, index, index) -> !fir.ref<!fir.char<1>>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %i: index) {
  // expected-error @below {{character type mismatch}}
  %0 = fir.coordinate_of %str, %i : (!fir.ref<!fir.char<1,4>>, index) -> !fir.ref<!fir.char<2>>
  return
}

// -----

func.func @f(%arr: !fir.ref<!fir.array<3xf32>>, %i: index) {
  // expected-error @below {{invalid parameters (too many)}}
  %0 = fir.coordinate_of %arr, %i, %i : (!fir.ref<!fir.array<3xf32>>, index, index) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%rec: !fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, %i: index) {
  // expected-error @below {{number of LEN params does not correspond to the !fir.type type}}
  %0 = fir.embox %rec typeparams %i : (!fir.ref<!fir.type<t{a:i32,v:!fir.array<3xf32>}>>, index) -> !fir.box<none>
  return
}

// -----

func.func @f(%str: !fir.ref<!fir.char<1,4>>, %i: index) {
  // expected-error @below {{CHARACTER already has static LEN}}
  %0 = fir.embox %str typeparams %i : (!fir.ref<!fir.char<1,4>>, index) -> !fir.box<none>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %i: index) {
  // expected-error @below {{LEN parameters require CHARACTER or derived type}}
  %0 = fir.embox %ref typeparams %i : (!fir.ref<f32>, index) -> !fir.box<f32>
  return
}

// -----

func.func @f(%dstr: !fir.ref<!fir.char<1,?>>, %v: vector<2xi32>) {
  // expected-error @below {{LEN parameters must be integral type}}
  %0 = fir.embox %dstr typeparams %v : (!fir.ref<!fir.char<1,?>>, vector<2xi32>) -> !fir.box<none>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %s1: !fir.shape<1>) {
  // expected-error @below {{shape must not be provided for a scalar}}
  %0 = fir.embox %ref(%s1) : (!fir.ref<f32>, !fir.shape<1>) -> !fir.box<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %sl1: !fir.slice<1>) {
  // expected-error @below {{slice must not be provided for a scalar}}
  %0 = fir.embox %ref [%sl1] : (!fir.ref<f32>, !fir.slice<1>) -> !fir.box<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %cls: !fir.class<none>) {
  // expected-error @below {{source_box must be used with fir.class result type}}
  %0 = fir.embox %ref source_box %cls : (!fir.ref<f32>, !fir.class<none>) -> !fir.box<f32>
  return
}

// -----

func.func @f(%p: !fir.boxproc<() -> ()>) {
  // expected-error @below {{second output argument has bad type}}
  %0:2 = fir.unboxproc %p : (!fir.boxproc<() -> ()>) -> (() -> (), !fir.ref<f32>)
  return
}

// -----

func.func @f(%any: !fir.box<!fir.array<*:f32>>) {
  // expected-error @below {{box operand must not have unknown rank or type}}
  %0 = fir.rebox %any : (!fir.box<!fir.array<*:f32>>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  // expected-error @below {{result type must not have unknown rank or type}}
  %0 = fir.rebox %box : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<*:f32>>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %sl2: !fir.slice<2>) {
  // expected-error @below {{slice operand rank must match box operand rank}}
  %0 = fir.rebox %box [%sl2] : (!fir.box<!fir.array<?xf32>>, !fir.slice<2>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %s1: !fir.shape<1>, %sl1: !fir.slice<1>) {
  // expected-error @below {{shape operand must absent or be a fir.shift when there is a slice}}
  %0 = fir.rebox %box(%s1) [%sl1] : (!fir.box<!fir.array<?xf32>>, !fir.shape<1>, !fir.slice<1>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %sh2: !fir.shift<2>, %sl1: !fir.slice<1>) {
  // expected-error @below {{shape operand and input box ranks must match when there is a slice}}
  %0 = fir.rebox %box(%sh2) [%sl1] : (!fir.box<!fir.array<?xf32>>, !fir.shift<2>, !fir.slice<1>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %sh2: !fir.shift<2>) {
  // expected-error @below {{shape operand and input box ranks must match when the shape is a fir.shift}}
  %0 = fir.rebox %box(%sh2) : (!fir.box<!fir.array<?xf32>>, !fir.shift<2>) -> !fir.box<!fir.array<?x?xf32>>
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %s2: !fir.shape<2>) {
  // expected-error @below {{result type and shape operand ranks must match}}
  %0 = fir.rebox %box(%s2) : (!fir.box<!fir.array<?xf32>>, !fir.shape<2>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%sbox: !fir.box<f32>) {
  // expected-error @below {{op input and output element types must match for intrinsic types}}
  %0 = fir.rebox %sbox : (!fir.box<f32>) -> !fir.box<f64>
  return
}

// -----

func.func @f(%i: index, %box2: !fir.box<!fir.array<?x?xf32>>) {
  %0 = fir.undefined index
  %1 = fir.slice %i, %0, %0, %i, %i, %i : (index, index, index, index, index, index) -> !fir.slice<2>
  // expected-error @below {{result type rank and rank after applying slice operand must match}}
  %2 = fir.rebox %box2 [%1] : (!fir.box<!fir.array<?x?xf32>>, !fir.slice<2>) -> !fir.box<!fir.array<?x?xf32>>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{input must be a box or box address}}
  %0 = fir.rebox_assumed_rank %ref lbs ones : (!fir.ref<f32>) -> !fir.box<!fir.array<*:f32>>
  return
}

// -----

func.func @f(%any: !fir.box<!fir.array<*:f32>>) {
  // expected-error @below {{input and output element types are incompatible}}
  %0 = fir.rebox_assumed_rank %any lbs ones : (!fir.box<!fir.array<*:f32>>) -> !fir.box<!fir.array<*:i32>>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{box_ref operand must have !fir.ref<!fir.box<T>> or !fir.ref<!fir.boxchar<k>> type}}
  %0 = fir.box_offset %ref base_addr : (!fir.ref<f32>) -> !fir.llvm_ptr<!fir.ref<f32>>
  return
}

// -----

func.func @f(%c: !fir.ref<!fir.boxchar<1>>) {
  // expected-error @below {{cannot address derived_type field of a fir.boxchar}}
  %0 = fir.box_offset %c derived_type : (!fir.ref<!fir.boxchar<1>>) -> !fir.llvm_ptr<!fir.ref<f32>>
  return
}

// -----

func.func @f(%alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) {
  // expected-error @below {{can only address derived_type field of derived type or unlimited polymorphic fir.box}}
  %0 = fir.box_offset %alloc derived_type : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.llvm_ptr<!fir.ref<f32>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be !fir.tdesc type}}
  %0 = "fir.type_desc"() <{in_type = !fir.type<t{a:i32,v:!fir.array<3xf32>}>}> : () -> i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{wrapped type mismatched}}
  %0 = "fir.type_desc"() <{in_type = !fir.type<t{a:i32,v:!fir.array<3xf32>}>}> : () -> !fir.tdesc<i32>
  return
}

// -----

func.func @f(%cls: !fir.class<none>) {
  // expected-error @below {{pass_arg_pos must be smaller than the number of operands}}
  fir.dispatch "p"(%cls : !fir.class<none>) (%cls : !fir.class<none>) {pass_arg_pos = 1 : i32}
  return
}

// -----

func.func @f(%cls: !fir.class<none>, %ref: !fir.ref<f32>) {
  // expected-error @below {{pass_arg_pos must be a polymorphic operand}}
  fir.dispatch "p"(%cls : !fir.class<none>) (%ref : !fir.ref<f32>) {pass_arg_pos = 0 : i32}
  return
}

// -----

func.func @f() {
  // expected-error @below {{size must be non-negative}}
  %0 = "fir.string_lit"() {size = -1, value = "a"} : () -> !fir.char<1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{has unexpected attribute}}
  %0 = "fir.string_lit"() {size = 1, xlist = "a"} : () -> !fir.char<2>
  return
}

// -----

func.func @f() {
  // expected-error @below {{values in initializer must be integers}}
  %0 = "fir.string_lit"() {size = 1, xlist = ["a"]} : () -> !fir.char<2>
  return
}
