// RUN: fir-opt-py --cuf-transform-device-func --split-input-file --remarks-filter=. \
// RUN:   --verify-diagnostics %s | FileCheck %s
// RUN: fir-opt-py --cuf-transform-device-func=compute-capability=90 --split-input-file \
// RUN:   --remarks-filter=. --verify-diagnostics %s | FileCheck %s --check-prefix=CC90

// CHECK:      gpu.container_module
// CHECK-NOT:  func.func @twice
// CHECK:      func.func @both
// CHECK-NEXT:   return %arg0
// CHECK:      gpu.module @cuda_device_mod
// CHECK-NEXT:   func.func @helper
// CHECK:        func.func private @indirectly_needed
// CHECK-NEXT:   gpu.func @twice(%arg0: f32) -> f32 {
// CHECK:          gpu.return %
// CHECK:        gpu.func @both
// CHECK:        gpu.func @kernel(%arg0: f32) kernel attributes {nvvm.maxntid = array<i32: 256, 1, 1>, nvvm.minctasm = 2 : i64}
// CHECK:        func.func private @foreign() attributes {gpu.kernel}
// CHECK-NEXT: }
// CHECK-NEXT: func.func @kernel
// CHECK-NEXT:   return

// CC90: gpu.func @kernel{{.*}}nvvm.cluster_max_blocks = 4

// expected-remark@+1 {{'twice' is moved to the GPU module}}
func.func @twice(%x: f32) -> f32 attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  cf.br ^sum
^sum:
  %0 = arith.addf %x, %x : f32
  return %0 : f32
}
// expected-remark@+1 {{'both' is copied to the GPU module}}
func.func @both(%x: f32) -> f32 attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>} {
  return %x : f32
}
// expected-remark@+1 {{'kernel' is moved}}
func.func @kernel(%x: f32) attributes {cuf.proc_attr = #cuf.cuda_proc<global>,
    cuf.launch_bounds = #cuf.launch_bounds<maxTPB = 256 : i64, minBPM = 2 : i64, upperBoundClusterSize = 4 : i64>} {
  %0 = fir.call @twice(%x) : (f32) -> f32
  fir.call @helper() : () -> ()
  fir.call @undeclared() : () -> ()
  return
}
// expected-remark@+1 {{'helper' is copied}}
func.func @helper() {
  fir.call @indirectly_needed() : () -> ()
  return
}
// expected-remark@+1 {{'indirectly_needed' is copied}}
func.func private @indirectly_needed()
// expected-remark@+1 {{'foreign' is copied}}
func.func private @foreign() attributes {cuf.proc_attr = #cuf.cuda_proc<global>}

// -----

// A binding table needs a symbol on the host, which must return something.
// CHECK-LABEL: gpu.func @area
// CHECK:       func.func @area
// CHECK-NEXT:    %[[NOTHING:.*]] = fir.undefined f32
// CHECK-NEXT:    return %[[NOTHING]]
// expected-remark@+1 {{'area' is moved}}
func.func @area(%x: f32) -> f32 attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  return %x : f32
}
fir.global @_QMshapesE.v.circle : (f32) -> f32 {
  %0 = fir.address_of(@area) : (f32) -> f32
  fir.has_value %0 : (f32) -> f32
}

// -----

// CHECK-LABEL: func.func @loop
// CHECK:       gpu.module
// CHECK-NEXT:    gpu.func @done() kernel
// CHECK-NEXT:      gpu.return
// CHECK-NEXT:    }
// CHECK-NEXT:    func.func private @from_loop
// CHECK-NEXT:    gpu.func @declared
module attributes {gpu.container_module} {
  func.func @loop(%n: index) {
    cuf.kernel<<<*, *>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
      fir.call @from_loop() : () -> ()
      "fir.end"() : () -> ()
    }
    return
  }
  // expected-remark@+1 {{'from_loop' is copied}}
  func.func private @from_loop()
  // expected-remark@+1 {{'done' is in the GPU module already}}
  func.func @done() attributes {cuf.proc_attr = #cuf.cuda_proc<global>} { return }
  // expected-remark@+1 {{'declared' is moved}}
  func.func @declared() attributes {cuf.proc_attr = #cuf.cuda_proc<device>} { return }
  gpu.module @cuda_device_mod {
    func.func private @declared()
    gpu.func @done() kernel { gpu.return }
  }
}

// -----

func.func @dispatch(%x: !fir.class<!fir.type<t>>) attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  // expected-error@+1 {{device code cannot call a type-bound procedure by dynamic dispatch}}
  fir.dispatch "run"(%x : !fir.class<!fir.type<t>>)
  return
}

// -----

// expected-error@+1 {{'launch_bounds' cannot allow 4294967296 threads in a block}}
func.func @too_many() attributes {cuf.proc_attr = #cuf.cuda_proc<global>,
    cuf.launch_bounds = #cuf.launch_bounds<maxTPB = 4294967296 : i64, minBPM = 2 : i64>} {
  return
}

// -----

// expected-error@+1 {{'cuda_device_mod' must be a 'gpu.module'}}
func.func private @cuda_device_mod()
