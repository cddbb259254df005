// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{read and write must not be to the same location for atomic reads}}
  acc.atomic.read %ref = %ref : !fir.ref<f32>, !fir.ref<f32>, f32
  return
}

// -----

func.func @f(%cell: memref<f32>, %n: i32) {
  // expected-error @below {{address must dereference to value type}}
  omp.atomic.write %cell = %n : memref<f32>, i32
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %x: f32) {
  // expected-error @below {{the region must accept exactly one argument}}
  acc.atomic.update %ref : !fir.ref<f32> {
    acc.yield %x : f32
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{the type of the operand must be a pointer type whose element type is the same as that of the region argument}}
  omp.atomic.update %ref : !fir.ref<f32> {
^bb0(%old: i32):
    omp.yield(%old : i32)
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{only updated value must be returned}}
  acc.atomic.update %ref : !fir.ref<f32> {
^bb0(%old: f32):
    acc.yield
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %n: i32) {
  // expected-error @below {{input and yielded value must have the same type}}
  omp.atomic.update %ref : !fir.ref<f32> {
^bb0(%old: f32):
    omp.yield(%n : i32)
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %x: f32) {
  // expected-error @below {{expected three operations in atomic.capture region}}
  acc.atomic.capture {
    acc.atomic.write %ref = %x : !fir.ref<f32>, f32
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %x: f32, %ref2: !fir.ref<f32>) {
  acc.atomic.capture {
    // expected-error @below {{invalid sequence of operations in the capture region}}
    acc.atomic.write %ref = %x : !fir.ref<f32>, f32
    acc.atomic.read %ref2 = %ref : !fir.ref<f32>, !fir.ref<f32>, f32
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %x: f32, %ref2: !fir.ref<f32>) {
  omp.atomic.capture {
    // expected-error @below {{updated variable in atomic.update must be captured in second operation}}
    omp.atomic.update %ref : !fir.ref<f32> {
    ^bb0(%old: f32):
      omp.yield(%x : f32)
    }
    omp.atomic.read %ref = %ref2 : !fir.ref<f32>, !fir.ref<f32>, f32
  }
  return
}

// -----

func.func @f(%ref2: !fir.ref<f32>, %ref: !fir.ref<f32>, %x: f32) {
  omp.atomic.capture {
    // expected-error @below {{captured variable in atomic.read must be updated in second operation}}
    omp.atomic.read %ref2 = %ref : !fir.ref<f32>, !fir.ref<f32>, f32
    omp.atomic.write %ref2 = %x : !fir.ref<f32>, f32
  }
  return
}

// -----

func.func @f(%ref2: !fir.ref<f32>, %ref: !fir.ref<f32>, %x: f32) {
  // expected-error @below {{operations inside capture region must not have hint clause}}
  omp.atomic.capture {
    omp.atomic.read %ref2 = %ref hint(contended) : !fir.ref<f32>, !fir.ref<f32>, f32
    omp.atomic.write %ref = %x : !fir.ref<f32>, f32
  }
  return
}

// -----

func.func @f(%ref2: !fir.ref<f32>, %ref: !fir.ref<f32>, %x: f32) {
  // expected-error @below {{operations inside capture region must not have memory_order clause}}
  omp.atomic.capture {
    omp.atomic.read %ref2 = %ref : !fir.ref<f32>, !fir.ref<f32>, f32
    omp.atomic.write %ref = %x memory_order(relaxed) : !fir.ref<f32>, f32
  }
  return
}

// -----

func.func @f(%ref2: !fir.ref<f32>, %ref: !fir.ref<f32>) {
  // expected-error @below {{memory-order must not be acq_rel or release for atomic reads}}
  omp.atomic.read %ref2 = %ref memory_order(release) : !fir.ref<f32>, !fir.ref<f32>, f32
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>, %x: f32) {
  // expected-error @below {{memory-order must not be acq_rel or acquire for atomic writes}}
  omp.atomic.write %ref = %x memory_order(acq_rel) : !fir.ref<f32>, f32
  return
}
