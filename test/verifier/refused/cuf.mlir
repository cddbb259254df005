// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @below {{expect device, managed, pinned or unified cuda attribute}}
  %0 = cuf.alloc f32 {data_attr = #cuf.cuda<constant>} -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expect box to be a reference to a class or box type value}}
  %0 = cuf.allocate %ref : !fir.ref<f32> {data_attr = #cuf.cuda<device>} -> i32
  return
}

// -----

func.func @f(%alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %str: !fir.ref<!fir.char<1,4>>) {
  // expected-error @below {{expect errmsg to be a reference to/or a box type value}}
  %0 = cuf.deallocate %alloc : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> errmsg(%str : !fir.ref<!fir.char<1,4>>) {data_attr = #cuf.cuda<device>, hasStat} -> i32
  return
}

// -----

func.func @f(%alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %sbox: !fir.box<f32>) {
  // expected-error @below {{expect stat attribute when errmsg is provided}}
  %0 = cuf.deallocate %alloc : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> errmsg(%sbox : !fir.box<f32>) {data_attr = #cuf.cuda<device>} -> i32
  return
}

// -----

func.func @f(%alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %s: !fir.ref<i64>, %ref: !fir.ref<f32>) {
  // expected-error @below {{pinned and stream cannot appears at the same time}}
  %0 = cuf.allocate %alloc : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> stream(%s : !fir.ref<i64>) pinned(%ref : !fir.ref<f32>) -> i32
  return
}

// -----

func.func @f(%alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %ref: !fir.ref<f32>) {
  // expected-error @below {{expect source to be a reference to/or a class or box type value}}
  %0 = cuf.allocate %alloc : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> source(%ref : !fir.ref<f32>) -> i32
  return
}

// -----

func.func @f(%alloc: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %iref: !fir.ref<i32>) {
  // expected-error @below {{stream is expected to be an i64 reference}}
  %0 = cuf.allocate %alloc : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> stream(%iref : !fir.ref<i32>) -> i32
  return
}

// -----

func.func @f(%box: !fir.box<!fir.array<?xf32>>, %s1: !fir.shape<1>) {
  // expected-error @below {{shape can only be specified on data transfer with references}}
  cuf.data_transfer %box to %box, %s1 : !fir.shape<1> {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.box<!fir.array<?xf32>>, !fir.box<!fir.array<?xf32>>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = fir.load %ref : !fir.ref<f32>
  // expected-error @below {{expect src and dst to be references or descriptors or src to be a constant}}
  cuf.data_transfer %0 to %ref {transfer_kind = #cuf.cuda_transfer<host_device>} : f32, !fir.ref<f32>
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{expect same number of values in lowerbound, upperbound and step}}
  "cuf.kernel"(%i, %j) <{operandSegmentSizes = array<i32: 0, 0, 0, 1, 1, 0, 0>}> ({
    "fir.end"() : () -> ()
  }) : (index, index) -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expect same number of values in reduce operands and reduce attributes}}
  "cuf.kernel"(%ref) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 1>}> ({
    "fir.end"() : () -> ()
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{expect reduce attributes to be ReduceAttr}}
  "cuf.kernel"(%ref) <{reduceAttrs = [1], operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 1>}> ({
    "fir.end"() : () -> ()
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%ptr: !llvm.ptr) {
  // expected-error @below {{expect a module and a kernel name}}
  cuf.register_kernel @k(%ptr : !llvm.ptr)
  return
}

// -----

func.func @f(%ptr: !llvm.ptr) {
  // expected-error @below {{gpu module not found}}
  cuf.register_kernel @device::@k(%ptr : !llvm.ptr)
  return
}

// -----

gpu.module @device {
}
func.func @f(%ptr: !llvm.ptr) {
  // expected-error @below {{device function not found}}
  cuf.register_kernel @device::@k(%ptr : !llvm.ptr)
  return
}

// -----

gpu.module @device {
  gpu.func @k() {
    gpu.return
  }
}
func.func @f(%ptr: !llvm.ptr) {
  // expected-error @below {{only kernel gpu.func can be registered}}
  cuf.register_kernel @device::@k(%ptr : !llvm.ptr)
  return
}
