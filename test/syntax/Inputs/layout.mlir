// A file as a person might type it.
!real = f32
!vec = !fir.array<10 x !real>   // an alias inside a FIR type
!box = !fir.box< !vec >
#device = #cuf.cuda<device>
#flags = #fir.var_attrs< target,optional >
#table = dense<[1, 2]> : tensor<2xi32>
fir.global @table(#table) : !fir.array<2xi32> fir.global
  internal @"a b" {"quoted name" = "é {", alignment = 4}
  constant : i32
  { %0 = arith.constant 1 : i32 fir.has_value %0 : i32 }
func.func @f(%a: !box, // the array
	%n: !fir<ref<i32>>, %later: !fir.ref<!fir.type<node>>,
             %m: memref<4x f32, affine_map<(i) -> (i + 1)>>) attributes {fir.host_symbol, kind = #device, none = #fir.var_attrs<>, word = #cuf.cuda<"pinned">} {
	%zero = arith.constant 0 : index %one = arith.constant 1 : index %c0 = arith.constant true
  %x = fir.load %n
     : !fir.ref<i32>  %y = arith.addi %x, %x : i32
  %v = fir.declare %a {uniq_name = "v", data_attr = #device, fortran_attrs = #flags}
    : (!box) -> !fir.box<!fir.array<10xf32>>
  fir.store %y to %n : !fir.ref<i32> // %not_a_value "not a string
  fir.call @g(%m) : (memref<4xf32, affine_map<(i) -> (i + 1)>>) -> ()
     loc("elsewhere.f90":1:2)
  %first,
  %second = fir.call @two() : () -> (i32, i32)
  fir.do_loop %i = %zero to %one step %one { fir.if
    %c0 { } }
  "fir.store"(%second, %n) : (i32, !fir.ref<i32>) -> ()
  %node = fir.alloca !fir.type<node { next : !fir.box<!fir.ptr<!fir.type<node>>> , n : i32 }>
  %next = fir.coordinate_of %node, next : (!fir.ref<!fir.type<node>>) -> !fir.ref<!fir.box<!fir.ptr<!fir.type<node>>>>
  cf.br ^end(%a : !box) ^end(%b: !fir.box<!vec>): return }
