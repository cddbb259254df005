// A nest takes the ops directly inside the enclosing one.
// RUN: fir-opt-py %s %plugin -o /dev/null --pass-pipeline='builtin.module( visit{tag=top} , \
// RUN:   func.func(visit{tag=function}), any (visit{tag=any}), any(mark, visit{tag=marked}), \
// RUN:   builtin.module(func.func(visit{tag=deep})), gpu.module())' | FileCheck %s
// CHECK:      top: builtin.module None
// CHECK-NEXT: function: func.func f
// CHECK-NEXT: any: func.func f
// CHECK-NEXT: any: fir.global g
// CHECK-NEXT: any: builtin.module inner
// CHECK-NEXT: marked: func.func f
// CHECK-NEXT: deep: func.func h
// CHECK-NOT:  func

// Flags run in order, each under its own anchor.
// RUN: fir-opt-py %s %plugin --visit=tag=b --mark -visit=tag=a --dump-pass-pipeline 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FLAGS --strict-whitespace --match-full-lines
//      FLAGS:Pass Manager with 3 passes:
// FLAGS-NEXT:builtin.module(
// FLAGS-NEXT:  visit{tag=b},
// FLAGS-NEXT:  func.func(
// FLAGS-NEXT:    mark
// FLAGS-NEXT:  ),
// FLAGS-NEXT:  visit{tag=a}
// FLAGS-NEXT:)
//      FLAGS:b: builtin.module None
// FLAGS-NEXT:a: builtin.module None
//      FLAGS:  func.func private @f() attributes {marked = 1 : i64}
//      FLAGS:    func.func private @h()

// RUN: not fir-opt-py %s -p 'builtin.module()' --cuf-alloc-delay 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: error: '--pass-pipeline' can't be used with a pass flag such as '--cuf-alloc-delay'

func.func private @f()
fir.global @g : i32
module @inner {
  func.func private @h()
}
