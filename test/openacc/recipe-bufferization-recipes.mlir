// RUN: fir-opt-py --fir-acc-recipe-bufferization %s | FileCheck %s
// RUN: fir-opt-py --fir-acc-recipe-bufferization --remarks-filter=. --verify-diagnostics %s

!box = !fir.box<i32>
!class = !fir.class<none>

// An unused argument is not loaded.
// CHECK-LABEL: acc.private.recipe @private : !fir.ref<!fir.box<i32>>
// CHECK-NEXT:  ^bb0(%{{.*}}: !fir.ref<!fir.box<i32>>):
// CHECK-NEXT:  %[[NEW:.*]] = fir.undefined
// CHECK-NEXT:  %[[SLOT:.*]] = fir.alloca !fir.box<i32>
// CHECK-NEXT:  fir.store %[[NEW]] to %[[SLOT]]
// CHECK-NEXT:  acc.yield %[[SLOT]] : !fir.ref<!fir.box<i32>>
// CHECK:       %[[COPY:.*]] = fir.load %arg1
// CHECK-NEXT:  fir.call @free(%[[COPY]])
// expected-remark@+1 {{recipe 'private' now works on an address}}
acc.private.recipe @private : !box init {
^bb0(%original: !box):
  %new = fir.undefined !box
  acc.yield %new : !box
} destroy {
^bb0(%original: !box, %copy: !box):
  fir.call @free(%copy) : (!box) -> ()
  acc.terminator
}

// CHECK-LABEL: acc.firstprivate.recipe @first : !fir.ref<!fir.class<none>>
// CHECK:       } copy {
// CHECK-NEXT:  ^bb0(%{{.*}}: !fir.ref<!fir.class<none>>, %{{.*}}: !fir.ref<!fir.class<none>>, %[[N:.*]]: index):
// CHECK-NEXT:  %[[FROM:.*]] = fir.load %arg0
// CHECK-NEXT:  %[[TO:.*]] = fir.load %arg1
// CHECK-NEXT:  fir.call @assign(%[[TO]], %[[FROM]], %[[N]])
// expected-remark@+1 {{recipe 'first'}}
acc.firstprivate.recipe @first : !class init {
^bb0(%original: !class):
  acc.yield %original : !class
} copy {
^bb0(%from: !class, %to: !class, %n: index):
  fir.call @assign(%to, %from, %n) : (!class, !class, index) -> ()
  acc.terminator
}

// CHECK-LABEL:   acc.reduction.recipe @several_yields : !fir.ref<!fir.box<i32>>
// CHECK:         } combiner {
// CHECK-COUNT-2: acc.yield %{{.*}} : !fir.ref<!fir.box<i32>>
// expected-remark@+1 {{recipe 'several_yields'}}
acc.reduction.recipe @several_yields : !box reduction_operator <max> init {
^bb0(%original: !box):
  acc.yield %original : !box
} combiner {
^bb0(%left: !box, %right: !box):
  %flag = fir.undefined i1
  cf.cond_br %flag, ^left, ^right
^left:
  acc.yield %left : !box
^right:
  acc.yield %right : !box
}

// CHECK-LABEL: acc.private.recipe @address : !fir.ref<i32>
// CHECK-NEXT:  ^bb0
// CHECK-NEXT:  acc.yield %arg0
acc.private.recipe @address : !fir.ref<i32> init {
^bb0(%original: !fir.ref<i32>):
  acc.yield %original : !fir.ref<i32>
}

// CHECK-LABEL: acc.private.recipe @yields_more
// CHECK:       acc.yield %{{.*}}, %{{.*}} : !fir.ref<!fir.box<i32>>, i1
// expected-remark@below {{recipe 'yields_more' now works on an address}}
acc.private.recipe @yields_more : !box init {
^bb0(%original: !box):
  %owned = arith.constant true
  acc.yield %original, %owned : !box, i1
}
