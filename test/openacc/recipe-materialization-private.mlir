// RUN: fir-opt-py --acc-recipe-materialization %s | fir-opt-py -o %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=GONE < %t

// GONE-NOT: {{recipe|acc.private |acc.firstprivate |placeholder}}

!int = !fir.ref<i32>

func.func private @use(!int)

acc.private.recipe @plain : !int init {
^bb0(%original: !int):
  %slot = fir.alloca i32
  acc.yield %slot : !int
}

acc.private.recipe @owning : !int init {
^bb0(%original: !int):
  %heap = fir.allocmem i32 {acc.var_name = #acc.var_name<"<acc.varname.placeholder>">}
  %copy = fir.convert %heap : (!fir.heap<i32>) -> !int
  acc.yield %copy, %heap : !int, !fir.heap<i32>
} destroy {
^bb0(%original: !int, %copy: !int, %heap: !fir.heap<i32>):
  fir.freemem %heap : !fir.heap<i32>
  acc.terminator
}

acc.private.recipe @reading : !int init {
^bb0(%original: !int):
  %slot = fir.alloca i32 {acc.var_name = #acc.var_name<"own">}
  acc.yield %slot : !int
} destroy {
^bb0(%original: !int, %copy: !int):
  fir.call @use(%original) : (!int) -> ()
  acc.terminator
}

acc.private.recipe @branching : !int init {
^bb0(%original: !int):
  cf.br ^next
^next:
  %slot = fir.alloca i32
  acc.yield %slot : !int
}

acc.firstprivate.recipe @first : !int init {
^bb0(%original: !int):
  %slot = fir.alloca i32
  acc.yield %slot : !int
} copy {
^bb0(%original: !int, %copy: !int):
  %value = fir.load %original : !int
  fir.store %value to %copy : !int
  acc.terminator
}

// Each is put at the very start, so the last one comes first.
// CHECK-LABEL: @both_kinds
// CHECK-NEXT: %[[MAP:.*]] = acc.firstprivate_map varPtr(%arg0 : !fir.ref<i32>) structured(false) implicit(true) name("f")
// CHECK-NEXT: acc.kernels {
// CHECK-NEXT:   %[[P:.*]] = fir.alloca i32 {acc.var_name = #acc.var_name<"p\22q">}
// CHECK-NEXT:   %[[F:.*]] = fir.alloca i32 {acc.var_name = #acc.var_name<"f">}
// CHECK-NEXT:   %[[VALUE:.*]] = fir.load %[[MAP]]
// CHECK-NEXT:   fir.store %[[VALUE]] to %[[F]]
// CHECK-NEXT:   fir.call @use(%[[P]])
// CHECK-NEXT:   fir.call @use(%[[F]])
func.func @both_kinds(%a: !int) {
  %p = acc.private varPtr(%a : !int) recipe(@plain) name("p\"q") -> !int
  %f = acc.firstprivate varPtr(%a : !int) recipe(@first) structured(false) implicit(true) name("f") -> !int
  acc.kernels private(%p : !int) firstprivate(%f : !int) {
    fir.call @use(%p) : (!int) -> ()
    fir.call @use(%f) : (!int) -> ()
    acc.terminator
  }
  return
}

// CHECK-LABEL: @in_a_loop
// CHECK-NEXT: acc.loop cache(%arg0 : !fir.ref<i32>) control
// CHECK-NEXT:   %[[HEAP:.*]] = fir.allocmem i32 {acc.var_name = #acc.var_name<"t">}
// CHECK-NEXT:   %[[COPY:.*]] = fir.convert %[[HEAP]] {acc.var_name = #acc.var_name<"t">}
// CHECK-NEXT:   fir.call @use(%[[COPY]])
// CHECK-NEXT:   fir.freemem %[[HEAP]]
// CHECK-NEXT:   acc.yield
func.func @in_a_loop(%a: !int, %n: index) {
  %t = acc.private varPtr(%a : !int) recipe(@owning) name("t") -> !int
  acc.loop private(%t : !int) cache(%t : !int)
      control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    fir.call @use(%t) : (!int) -> ()
    acc.yield
  } independent
  return
}

// CHECK-LABEL: @two_exits
// CHECK: %[[HEAP:.*]] = fir.allocmem i32{{$}}
// CHECK: cf.br ^[[EXIT:.*]](%true : i1)
// CHECK: cf.br ^[[EXIT]](%arg1 : i1)
// CHECK-NEXT: ^[[EXIT]](%[[LEFT:.*]]: i1):
// CHECK-NEXT: fir.freemem %[[HEAP]]
// CHECK-NEXT: acc.yield %[[LEFT]]
func.func @two_exits(%a: !int, %c: i1) {
  %true = arith.constant true
  %t = acc.private varPtr(%a : !int) recipe(@owning) -> !int
  %left = acc.loop private(%t : !int) {
    cf.cond_br %c, ^leave, ^done
  ^leave:
    acc.yield %true : i1
  ^done:
    acc.yield %c : i1
  }(i1) seq unstructured
  return
}

// CHECK-LABEL: @original_is_read
// CHECK-NEXT: %[[MAP:.*]] = acc.firstprivate_map varPtr(%arg0
// CHECK-NEXT: acc.serial {
// CHECK-NEXT:   fir.alloca i32 {acc.var_name = #acc.var_name<"own">}
// CHECK-NEXT:   fir.call @use(%[[MAP]])
// CHECK-NEXT:   acc.yield
func.func @original_is_read(%a: !int) {
  %t = acc.private varPtr(%a : !int) recipe(@reading) name("t") -> !int
  acc.serial private(%t : !int) {
  }
  return
}

// CHECK-LABEL: @several_blocks
// CHECK: %[[COPY:.*]] = scf.execute_region -> !fir.ref<i32> {
// CHECK: } {acc.var_name = #acc.var_name<"t">}
// CHECK-NEXT: fir.call @use(%[[COPY]])
func.func @several_blocks(%a: !int) {
  %t = acc.private varPtr(%a : !int) recipe(@branching) name("t") -> !int
  acc.parallel private(%t : !int) {
    fir.call @use(%t) : (!int) -> ()
    acc.yield
  }
  return
}

// An inner construct copies the outer one's copy. Outside them all, the variable is itself.
// CHECK-LABEL: @shared_clause
// CHECK: acc.parallel {
// CHECK-NEXT: %[[OUTER:.*]] = fir.alloca
// CHECK: %[[MAP:.*]] = acc.firstprivate_map varPtr(%[[OUTER]]
// CHECK: %[[INNER:.*]] = fir.alloca
// CHECK-NEXT: fir.load %[[MAP]]
// CHECK: fir.call @use(%[[INNER]])
// CHECK: fir.call @use(%[[OUTER]])
// CHECK: fir.call @use(%arg0)
// CHECK: acc.serial {
// CHECK-NEXT: %[[LAST:.*]] = fir.alloca
// CHECK: fir.call @use(%[[LAST]])
func.func @shared_clause(%a: !int) {
  %f = acc.firstprivate varPtr(%a : !int) recipe(@first) -> !int
  acc.parallel firstprivate(%f : !int) {
    acc.loop firstprivate(%f : !int) {
      fir.call @use(%f) : (!int) -> ()
      acc.yield
    } seq unstructured
    fir.call @use(%f) : (!int) -> ()
    acc.yield
  }
  fir.call @use(%f) : (!int) -> ()
  acc.serial firstprivate(%f : !int) {
    fir.call @use(%f) : (!int) -> ()
    acc.yield
  }
  return
}

// CHECK-LABEL: @no_construct
// CHECK-NEXT: fir.call @use(%arg0)
func.func @no_construct(%a: !int) {
  %t = acc.private varPtr(%a : !int) recipe(@plain) -> !int
  fir.call @use(%t) : (!int) -> ()
  return
}
