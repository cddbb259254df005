// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error@+1 {{custom op 'fir.lod' is unknown}}
  %0 = fir.lod %1 : !fir.ref<i32>
}

// -----
// expected-error@+1 {{op 'fir.lod' is unknown}}
"fir.lod"() : () -> ()

// -----
// expected-error@+1 {{unknown type 'rf' in dialect 'fir'}}
func.func private @f(!fir.rf<i32>)

// -----
// expected-error@+1 {{unknown attribute 'kind' in dialect 'cuf'}}
func.func private @f() attributes {a = #cuf.kind<device>}

// -----
// expected-error@+1 {{expected one of: constant, device}}
func.func private @f() attributes {a = #cuf.cuda<gpu>}

// -----
// expected-error@+1 {{duplicate or unknown struct parameter name: w}}
func.func private @f() attributes {a = #cuf.cluster_dims<w = 1>}

// -----
// expected-error@+1 {{struct is missing required parameter: y}}
func.func private @f() attributes {a = #cuf.cluster_dims<x = 1>}

// -----
// expected-error@+1 {{operation 'my.op' is of the unregistered dialect 'my'}}
"my.op"() : () -> ()

// -----
// expected-error@+1 {{type 'my.t' is of the unregistered dialect 'my'}}
fir.global @g : !fir.ref<!my.t>

// -----
// expected-error@+1 {{attribute 'my.a' is of the unregistered dialect 'my'}}
func.func private @f() attributes {a = #my.a}

// -----
// expected-error@+1 {{'!fir.ref' cannot hold '!fir.ref'}}
fir.global @g : !fir.ref<!fir.ref<i32>>

// -----
fir.global @g : !fir.type<t{x:i32}>
// expected-error@+1 {{cannot redefine record type members of 't'}}
fir.global @h : !fir.type<t{x:f32}>

// -----
// expected-error@+1 {{field cannot have same name as another field}}
fir.global @g : !fir.type<t{x:i32,x:i32}>

// -----
// expected-error@+1 {{LEN parameter must be integral type}}
fir.global @g : !fir.type<t(l:f32)>

// -----
// expected-error@+1 {{undefined symbol alias id 't'}}
fir.global @g : !t

// -----
!t = i32
// expected-error@+1 {{redefinition of alias id 't'}}
!t = i64

// -----
// expected-error@+1 {{duplicate key 'a' in dictionary attribute}}
fir.global @g {a, a} : i32

// -----
// expected-error@+1 {{expected a linkage}}
fir.global private @g : i32

// -----
// expected-error@+1 {{string literal is not closed}}
fir.global @g {a = "open} : i32

// -----
func.func @f(%a: i32) {
  // expected-error@+1 {{not a memory reference type}}
  %0 = fir.load %a : i32
}

// -----
func.func @f(%a: i32) {
  // expected-error@+1 {{got 1 operands and 2 types}}
  %0 = fir.convert %a : (i32, i32) -> i64
}

// -----
func.func @f(%a: !fir.ref<!fir.type<t{x:i32}>>) {
  // expected-error@+1 {{field 'y' is not a component}}
  %0 = fir.coordinate_of %a, y : (!fir.ref<!fir.type<t>>) -> !fir.ref<i32>
}

// -----
func.func @f(%z: complex<f32>) {
  // expected-error@+1 {{unknown comparison predicate "eq"}}
  %0 = fir.cmpc "eq", %z, %z : complex<f32>
}

// -----
func.func @f(%i: index) {
  // expected-error@+1 {{mismatch in number of loop-carried values and defined values}}
  fir.do_loop %j = %i to %i step %i iter_args(%a = %i) -> (index, index, index) {
  }
}

// -----
func.func @f(%i: index) {
  fir.do_loop %j = %i to %i step %i {
  // expected-error@+1 {{invalid block name in region with named arguments}}
  ^entry:
  }
}

// -----
func.func @f(%n: i32) {
  // expected-error@+1 {{incorrect select case attribute type}}
  fir.select_case %n : i32 [1, %n, ^next]
}

// -----
// expected-error@+1 {{custom op 'fir.end' has no custom assembly form}}
fir.end

// -----
// expected-error@+1 {{'fir.alloca' op requires dense i32 array attribute 'operandSegmentSizes'}}
%0 = "fir.alloca"() <{in_type = i32}> : () -> !fir.ref<i32>

// -----
// expected-error@+1 {{must have 2 elements, but got 3}}
%0 = "fir.alloca"() <{in_type = i32, operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> !fir.ref<i32>

// -----
// expected-error@+1 {{operand count (0) does not match with the total size (1)}}
%0 = "fir.alloca"() <{in_type = i32, operandSegmentSizes = array<i32: 0, 1>}> : () -> !fir.ref<i32>

// -----
// expected-error@+1 {{'fir.load' op expected 1 operands, but found 0}}
%0 = "fir.load"() : () -> i32

// -----
// expected-error@+1 {{'fir.global' op requires 1 regions, but has 2}}
"fir.global"() <{sym_name = "g", symref = @g, type = i32}> ({}, {}) : () -> ()
