// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%i: index, %j: index) {
  // expected-error @below {{attribute 'ordered' failed to satisfy constraint}}
  omp.wsloop ordered(-1) {
    omp.loop_nest (%k) : index = (%i) to (%j) step (%i) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected at least 1 entry block argument(s)}}
  "omp.task"(%ref) <{private_syms = [@p], operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 1, 0>}> ({
    omp.terminator
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected equal sizes for allocate and allocator variables}}
  "omp.parallel"(%ref) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{unexpected depend values}}
  "omp.task"() <{depend_kinds = [#omp<clause_task_depend(taskdependin)>], operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : () -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected as many depend values as depend variables}}
  "omp.task"(%ref) <{operandSegmentSizes = array<i32: 0, 0, 1, 0, 0, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

// expected-error @below {{the hints omp_sync_hint_uncontended and omp_sync_hint_contended cannot be combined}}
omp.critical.declare @c hint(uncontended, contended)

// -----

// expected-error @below {{the hints omp_sync_hint_nonspeculative and omp_sync_hint_speculative cannot be combined}}
omp.critical.declare @c hint(nonspeculative, speculative)

// -----

func.func @f() {
  // expected-error @below {{unexpected reduction symbol references}}
  "omp.parallel"() <{reduction_syms = [@sum], operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : () -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected as many reduction symbol references as reduction variables}}
  "omp.parallel"(%ref) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 1>}> ({
^bb0(%own: !fir.ref<f32>):
    omp.terminator
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected as many reduction variable by reference attributes as reduction variables}}
  "omp.teams"(%ref) <{reduction_syms = [@sum], reduction_byref = array<i1: true, true>, operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 1, 0>}> ({
^bb0(%own: !fir.ref<f32>):
    omp.terminator
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

omp.declare_reduction @sum : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}
func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{accumulator variable used more than once}}
  omp.parallel reduction(@sum %ref -> %a, @sum %ref -> %c : !fir.ref<f32>, !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected symbol reference @sum to point to a reduction declaration}}
  omp.taskgroup task_reduction(@sum %ref -> %a : !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

omp.declare_reduction @sum : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
} atomic {
^bb0(%a: !fir.ref<f32>, %b: !fir.ref<f32>):
  omp.yield
}
func.func @f(%iref: !fir.ref<i32>) {
  // expected-error @below {{expected accumulator ('!fir.ref<i32>') to be the same type as reduction declaration ('!fir.ref<f32>')}}
  omp.parallel reduction(@sum %iref -> %a : !fir.ref<i32>) {
    omp.terminator
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{inconsistent number of private variables and privatizer op symbols, private vars: 1 vs. privatizer op symbols: 0}}
  "omp.parallel"(%ref) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 1, 0>}> ({
^bb0(%own: !fir.ref<f32>):
    omp.terminator
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{failed to lookup privatizer op with symbol: '@p'}}
  omp.parallel private(@p %ref -> %a : !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

omp.private {type = private} @p : f32 dealloc {
^bb0(%a: !fir.ref<f32>):
  omp.yield
}
func.func @f(%iref: !fir.ref<i32>) {
  // expected-error @below {{type mismatch between a private variable and its privatizer op}}
  omp.parallel private(@p %iref -> %a : !fir.ref<i32>) {
    omp.terminator
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{inconsistent number of copyprivate vars (= 1) and functions (= 0), both must be equal}}
  "omp.single"(%ref) <{operandSegmentSizes = array<i32: 0, 0, 1, 0>}> ({
    omp.terminator
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected symbol reference @copy to point to a copy function}}
  omp.single copyprivate(%ref -> @copy : !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

func.func private @copy(!fir.ref<f32>)
func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected copy function @copy to have 2 operands}}
  omp.single copyprivate(%ref -> @copy : !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

func.func private @copy(!fir.ref<f32>, !fir.ref<i32>)
func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expected copy function @copy arguments to have the same type}}
  omp.single copyprivate(%ref -> @copy : !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

func.func private @copy(!fir.ref<i32>, !fir.ref<i32>)
func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{to be the same as copyprivate variable's type ('!fir.ref<f32>')}}
  omp.single copyprivate(%ref -> @copy : !fir.ref<f32>) {
    omp.terminator
  }
  return
}
