// Aliases are numbered in the order of the custom form, and hidden locations get none.
#outer = #llvm.loop_annotation<unroll = <count = 2 : i64>>
#inner = #llvm.loop_annotation<unroll = <count = 4 : i64>>
#here = loc("a.f90":1:1)
#inner_place = loc("a.f90":5:5)
#map = affine_map<(i) -> (i + 1)>
func.func @nest(%n: index loc(#here), %r: !fir.ref<!fir.array<4xf32>> loc("a.f90":2:2), %s: !fir.shape<1>) {
  fir.do_loop %i = %n to %n step %n attributes {loopAnnotation = #outer} {
    fir.do_loop %j = %n to %n step %n attributes {loopAnnotation = #inner} {
      fir.result loc("hidden.f90":1:1)
    } loc(fused<#fir<loc_kind_array[ base, inclusion]>>[#here, #inner_place])
  } loc(callsite("name"(#inner_place) at #here))
  %0 = fir.embox %r(%s) map #map : (!fir.ref<!fir.array<4xf32>>, !fir.shape<1>) -> !fir.box<!fir.array<4xf32>> loc(unknown)
  %1 = hlfir.elemental %s : (!fir.shape<1>) -> !hlfir.expr<4xindex> {
  ^bb0(%k: index loc(callsite(#here at "b.f90":7:7))):
    hlfir.yield_element %k : index loc(#later)
  } loc("a.f90":9:9)
  hlfir.forall lb { hlfir.yield %n : index } ub { hlfir.yield %n : index } (%k: index) { }
  return
}
#later = loc("a.f90":3:3)
fir.global @blob(dense_resource<bytes> : tensor<2xi8>) : !fir.array<2xi8>
{-#
  dialect_resources: { builtin: {
    bytes: "0x010000000102" // two bytes, aligned to one
  } }
#-}
