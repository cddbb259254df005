// RUN: fir-opt-py %s --acc-to-host --split-input-file --verify-diagnostics

func.func @early() {
  // expected-error @+1 {{'acc.serial' op is not lowered yet; run 'acc-codegen-pipeline' first}}
  acc.serial {
    acc.yield
  }
  return
}

// -----

func.func @for_a_gpu() {
  // expected-error @+1 {{'acc.privatize' cannot be lowered to host code}}
  %storage = acc.privatize : () -> !acc.private_type<memref<i32>>
  return
}

// -----

func.func @reduces(%n: index) {
  // expected-error @+1 {{with results cannot be lowered to host code}}
  %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %a : index
    }
  }
  return
}

// -----

func.func @unsigned(%n: index) {
  // expected-error @+1 {{with unsigned bounds cannot be lowered to host code}}
  scf.for unsigned %i = %n to %n step %n {
  }
  return
}

// -----

func.func @stray_clause(%x: !fir.ref<i32>) {
  // expected-error @+1 {{'acc.private' cannot be lowered to host code}}
  %own = acc.private varPtr(%x : !fir.ref<i32>) -> !fir.ref<i32>
  return
}

// -----

func.func @open_width() -> index {
  // expected-error @+1 {{'acc.par_width' cannot be lowered to host code}}
  %width = acc.par_width par_dim(#acc.par_dim<block_x>)
  return %width : index
}
