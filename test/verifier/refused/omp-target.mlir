// RUN: fir-opt-py --split-input-file --verify-diagnostics %s

func.func @f(%i: index) {
  // expected-error @below {{expected extent or upperbound.}}
  %0 = omp.map.bounds lower_bound(%i : index)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{invalid mapper id}}
  %0 = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(to) capture(ByRef) mapper(@f) -> !fir.ref<f32>
  return
}

// -----

// expected-error @below {{expected terminator to be a DeclareMapperInfoOp}}
omp.declare_mapper @m : f32 {
^bb0(%a: !fir.ref<f32>):
  omp.terminator
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{'members' arguments must be defined by 'omp.map.info' ops}}
  %0 = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(to) capture(ByRef) members(%ref : [0] : !fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{'use_device_ptr' arguments must be defined by 'omp.map.info' ops}}
  omp.target_data use_device_ptr(%ref -> %a : !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  // expected-error @below {{missing map operation}}
  omp.target_enter_data map_entries(%ref : !fir.ref<f32>)
  return
}

// -----

func.func @f() {
  %0 = fir.alloca f32
  // expected-error @below {{map argument is not a map entry operation}}
  omp.target_update map_entries(%0 : !fir.ref<f32>)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(delete) capture(ByRef) -> !fir.ref<f32>
  // expected-error @below {{to, from, tofrom and alloc map types are permitted}}
  omp.target map_entries(%0 -> %a : !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(from) capture(ByRef) -> !fir.ref<f32>
  // expected-error @below {{to and alloc map types are permitted}}
  omp.target_enter_data map_entries(%0 : !fir.ref<f32>)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(to) capture(ByRef) -> !fir.ref<f32>
  // expected-error @below {{from, release and delete map types are permitted}}
  omp.target_exit_data map_entries(%0 : !fir.ref<f32>)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(always, to) capture(ByRef) -> !fir.ref<f32>
  // expected-error @below {{present, mapper and iterator map type modifiers are permitted}}
  omp.target_update map_entries(%0 : !fir.ref<f32>)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(exit_release_or_enter_alloc) capture(ByRef) -> !fir.ref<f32>
  // expected-error @below {{at least one of to or from map types must be specified}}
  omp.target_update map_entries(%0 : !fir.ref<f32>)
  return
}

// -----

func.func @f(%ref: !fir.ref<f32>) {
  %0 = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(to) capture(ByRef) -> !fir.ref<f32>
  %1 = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(from) capture(ByRef) -> !fir.ref<f32>
  // expected-error @below {{either to or from map types can be specified, not both}}
  omp.target_update map_entries(%0, %1 : !fir.ref<f32>, !fir.ref<f32>)
  return
}

// -----

func.func @f() {
  // expected-error @below {{At least one of map, use_device_ptr_vars, or use_device_addr_vars operand must be present}}
  omp.target_data {
    omp.terminator
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{sizes of `private` operand range and `private_maps` attribute mismatch}}
  "omp.target"() <{private_maps = array<i64: 0>, operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{target containing multiple 'omp.teams' nested ops}}
  omp.target {
    omp.teams {
      omp.terminator
    }
    omp.teams {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{host_eval argument illegal use in 'arith.addi' operation}}
  omp.target host_eval(%n -> %a : i32) {
    %0 = arith.addi %a, %a : i32
    omp.terminator
  }
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{host_eval argument only legal as 'num_teams' and 'thread_limit' in 'omp.teams'}}
  omp.target host_eval(%b -> %a : i1) {
    omp.teams if(%a) {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{host_eval argument only legal as 'num_threads' in 'omp.parallel' when representing target SPMD}}
  omp.target host_eval(%b -> %a : i1) {
    omp.parallel if(%a) {
      omp.terminator
    }
    omp.terminator
  }
  return
}
