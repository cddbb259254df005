// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @below {{at least one operand or the default attribute must appear on the data operation}}
  acc.data {
    acc.terminator
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{at least one operand must appear on the declare operation}}
  acc.declare_exit
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{at least one operand must be present in dataOperands on the enter data operation}}
  acc.enter_data if(%b)
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{at least one operand must be present in dataOperands on the exit data operation}}
  acc.exit_data if(%b)
  return
}

// -----

func.func @f() {
  // expected-error @below {{at least one operand must appear on the host_data operation}}
  acc.host_data {
    acc.terminator
  }
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{at least one value must be present in dataOperands}}
  acc.update if(%b)
  return
}

// -----

func.func @f() {
  %0 = fir.alloca f32
  // expected-error @below {{expect data entry/exit operation or acc.getdeviceptr as defining op}}
  acc.kernels dataOperands(%0 : !fir.ref<f32>) {
    acc.terminator
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = acc.attach varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32>
  // expected-error @below {{expect valid declare data entry operation or acc.getdeviceptr as defining op}}
  %1 = acc.declare_enter dataOperands(%0 : !fir.ref<f32>)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = acc.present varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32>
  // expected-error @below {{expect data entry operation as defining op}}
  acc.enter_data dataOperands(%0 : !fir.ref<f32>)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = acc.private varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32>
  // expected-error @below {{expected firstprivate as defining op}}
  acc.serial firstprivate(%0 : !fir.ref<f32>) {
    acc.yield
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = acc.private varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32>
  // expected-error @below {{private operand appears more than once}}
  acc.parallel private(%0, %0 : !fir.ref<f32>, !fir.ref<f32>) {
    acc.yield
  }
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{num_gangs expects a maximum of 3 values per segment}}
  acc.parallel num_gangs({%n : i32, %n : i32, %n : i32, %n : i32}) {
    acc.yield
  }
  return
}

// -----

func.func @f(%n: i32, %m: i32) {
  // expected-error @below {{num_workers operands count must match num_workers device_type count}}
  "acc.parallel"(%n, %m) <{numWorkersDeviceType = [#acc.device_type<none>], operandSegmentSizes = array<i32: 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0>}> ({
    acc.yield
  }) : (i32, i32) -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{wait operand count does not match count in segments}}
  "acc.serial"(%n) <{operandSegmentSizes = array<i32: 0, 1, 0, 0, 0, 0, 0, 0>}> ({
    acc.yield
  }) : (i32) -> ()
  return
}

// -----

func.func @f(%n: i32, %m: i32) {
  // expected-error @below {{num_gangs segment count does not match device_type count}}
  "acc.kernels"(%n, %m) <{numGangsDeviceType = [#acc.device_type<none>], numGangsSegments = array<i32: 1, 1>, operandSegmentSizes = array<i32: 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    acc.terminator
  }) : (i32, i32) -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{asyncOnly attribute cannot appear with asyncOperand}}
  "acc.serial"(%n) <{asyncOnly = [#acc.device_type<none>], asyncOperandsDeviceType = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0>}> ({
    acc.yield
  }) : (i32) -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{wait attribute cannot appear with waitOperands}}
  acc.serial wait([#acc.device_type<none>], {%n : i32}) {
    acc.yield
  }
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{async attribute cannot appear with asyncOperand}}
  "acc.wait"(%n) <{async, operandSegmentSizes = array<i32: 0, 1, 0, 0>}> : (i32) -> ()
  return
}

// -----

func.func @f(%n: i32, %ref: !fir.ref<f32>) {
  // expected-error @below {{wait attribute cannot appear with waitOperands}}
  "acc.exit_data"(%n, %ref) <{wait, operandSegmentSizes = array<i32: 0, 0, 0, 1, 1>}> : (i32, !fir.ref<f32>) -> ()
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{wait_devnum cannot appear without waitOperands}}
  acc.wait wait_devnum(%n : i32)
  return
}

// -----

func.func @f() {
  acc.serial {
    // expected-error @below {{cannot be nested in a compute operation}}
    acc.init
    acc.yield
  }
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{at least one default_async, device_num, or device_type operand must appear}}
  acc.set if(%b)
  return
}

// -----

// expected-error @below {{only one of `gang`, `worker`, `vector`, `seq` can be present at the same time}}
acc.routine @r func(@f) gang seq

// -----

// expected-error @below {{can be present at the same time for device_type `nvidia`}}
acc.routine @r func(@f) gang seq([#acc.device_type<nvidia>])

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{found sibling loops inside container-like acc.loop}}
  acc.loop {
    fir.do_loop %k = %i to %j step %i {
    }
    fir.do_loop %k = %i to %j step %i {
    }
    acc.yield
  } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], seq = [#acc.device_type<none>]}
  return
}

// -----

func.func @f() {
  // expected-error @below {{failed to find enough loop-like operations inside container-like acc.loop}}
  acc.loop {
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected non-empty body.}}
  "acc.loop"() <{seq = [#acc.device_type<none>], operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
  }) : () -> ()
  return
}
