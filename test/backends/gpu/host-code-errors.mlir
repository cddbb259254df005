// RUN: fir-opt-py %s --acc-to-gpu-runtime --split-input-file --verify-diagnostics

func.func @not_outlined() {
  // expected-error @below {{is not lowered yet; run 'acc-gpu-pipeline' first}}
  acc.serial {
    acc.yield
  }
  return
}

// -----

func.func @no_map(%n: !fir.ref<i32>) {
  %0 = acc.copyin varPtr(%n : !fir.ref<i32>) name("n") -> !fir.ref<i32>
  // expected-error @below {{has a data clause for 'n' that a GPU cannot do}}
  acc.enter_data dataOperands(%0 : !fir.ref<i32>)
  return
}

// -----

module attributes {gpu.container_module} {
  func.func @no_environment(%n: index) {
    // expected-error @below {{is not inside an 'acc.kernel_environment'}}
    gpu.launch_func @code::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
  gpu.module @code {
    gpu.func @kernel() kernel {
      gpu.return
    }
  }
}

// -----

module attributes {gpu.container_module} {
  func.func @wide(%n: index, %z: complex<f64>) {
    acc.kernel_environment {
      // expected-error @below {{cannot pass a value of type 'complex<f64>'}}
      gpu.launch_func @code::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%z : complex<f64>)
    }
    return
  }
  gpu.module @code {
    gpu.func @kernel(%z: complex<f64>) kernel {
      gpu.return
    }
  }
}
