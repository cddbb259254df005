// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%i: index, %j: index) {
  // expected-error @below {{number of upperbounds expected to be the same as number of steps}}
  "acc.loop"(%i, %j, %i, %i) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{number of upperbounds expected to be the same as number of lowerbounds}}
  "acc.loop"(%i, %i, %j, %i) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{inclusiveUpperbound size is expected to be the same as upperbound size}}
  "acc.loop"(%i, %j, %i) <{independent = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true, true>, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{collapse device_type attr must be define when collapse attr is present}}
  "acc.loop"(%i, %j, %i) <{independent = [#acc.device_type<none>], collapse = [1], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{collapse attribute count must match collapse device_type count}}
  "acc.loop"(%i, %j, %i) <{independent = [#acc.device_type<none>], collapse = [1, 1], collapseDeviceType = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index, %n: i32) {
  // expected-error @below {{gangOperandsArgType attribute must be defined when gang operands are present}}
  "acc.loop"(%i, %j, %i, %n) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index, i32) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index, %n: i32) {
  // expected-error @below {{gangOperandsArgType attribute count must match gangOperands count}}
  "acc.loop"(%i, %j, %i, %n) <{independent = [#acc.device_type<none>], gangOperandsArgType = [], operandSegmentSizes = array<i32: 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index, i32) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{duplicate device_type `host` found in vector attribute}}
  "acc.loop"(%i, %j, %i) <{independent = [#acc.device_type<none>], vector = [#acc.device_type<host>, #acc.device_type<host>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index, %n: i32) {
  // expected-error @below {{worker operands count must match worker device_type count}}
  "acc.loop"(%i, %j, %i, %n) <{independent = [#acc.device_type<none>], workerNumOperandsDeviceType = [], operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index, i32) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index, %n: i32) {
  // expected-error @below {{tile operand count does not match count in segments}}
  "acc.loop"(%i, %j, %i, %n) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index, i32) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{only one of auto, independent, seq can be present at the same time}}
  "acc.loop"(%i, %j, %i) <{independent = [#acc.device_type<none>], seq = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{at least one of auto, independent, seq must be present}}
  "acc.loop"(%i, %j, %i) <{seq = [#acc.device_type<host>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{gang, worker or vector cannot appear with seq}}
  "acc.loop"(%i, %j, %i) <{gang = [#acc.device_type<none>], seq = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %j: index) {
  // expected-error @below {{unstructured acc.loop must not have induction variables}}
  "acc.loop"(%i, %j, %i) <{independent = [#acc.device_type<none>], unstructured, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
^bb0(%k: index):
    acc.yield
  }) : (index, index, index) -> ()
  return
}
