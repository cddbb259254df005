// RUN: fir-opt-py --cuf-device-global %s | FileCheck %s --check-prefixes=CHECK,DEFAULT
// RUN: fir-opt-py --cuf-device-global=gpu-functions --remarks-filter=. --verify-diagnostics %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ALL

// The copies are in the module's order.
// CHECK:        gpu.module
// CHECK-NEXT:     fir.global @there
// CHECK:          gpu.return
// CHECK-NEXT:     }
// CHECK-NEXT:     fir.global @variable
// CHECK-NEXT:     fir.global @table
// CHECK-NEXT:     fir.global @pointee
// CHECK-NEXT:     fir.global @points_to_global
// CHECK:          fir.global @in_function
// CHECK-NEXT:     fir.global @in_loop
// ALL-NEXT:       fir.global @in_gpu_function
// CHECK-NEXT:     fir.global @_QMmE.dt.node
// CHECK:          fir.global @_QMmE.c.node
// CHECK-NOT:      @_QMmE.dt.local
// CHECK:          fir.global @_QMmE.dt.boxed
// DEFAULT-NOT:    fir.global

!boxed = !fir.type<_QMmTboxed{x:f32}>
module attributes {gpu.container_module} {
  // expected-remark@+1 {{'there' is in the GPU module already}}
  fir.global @there {data_attr = #cuf.cuda<device>} : i32
  // expected-remark@+1 {{'variable' is copied to the GPU module}}
  fir.global @variable {data_attr = #cuf.cuda<managed>} : !fir.box<!fir.heap<!fir.type<_QMmTnode{x:f32}>>>
  // expected-remark@+1 {{is copied}}
  fir.global @table(dense<[1, 2]> : tensor<2xi32>) constant : !fir.array<2xi32>
  // expected-remark@+1 {{is copied}}
  fir.global @pointee : i32
  // expected-remark@+1 {{is copied}}
  fir.global @points_to_global {data_attr = #cuf.cuda<device>} : !fir.ref<i32> {
    %0 = fir.address_of(@pointee) : !fir.ref<i32>
    fir.has_value %0 : !fir.ref<i32>
  }
  fir.global @pinned {data_attr = #cuf.cuda<pinned>} : i32
  fir.global @only_declared : i32
  // expected-remark@+1 {{is copied}}
  fir.global @in_function : i32
  // expected-remark@+1 {{is copied}}
  fir.global @in_loop : i32
  // expected-remark@+1 {{is copied}}
  fir.global @in_gpu_function : i32

  // The descriptor of a recursive type leads back to itself.
  // expected-remark@+1 {{is copied}}
  fir.global @_QMmE.dt.node : !fir.ref<i64> {
    %0 = fir.address_of(@_QMmE.c.node) : !fir.ref<i64>
    fir.has_value %0 : !fir.ref<i64>
  }
  // expected-remark@+1 {{is copied}}
  fir.global @_QMmE.c.node : !fir.ref<i64> {
    %0 = fir.address_of(@_QMmE.dt.node) : !fir.ref<i64>
    fir.has_value %0 : !fir.ref<i64>
  }
  // A variable that gets no descriptor does not need that of its type.
  fir.global @_QMmE.dt.local : i64
  // expected-remark@+1 {{is copied}}
  fir.global @_QMmE.dt.boxed : i64

  func.func @both(%a: !fir.ref<!fir.array<2x!boxed>>, %b: !fir.ref<!fir.type<foreign>>) attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>} {
    %0 = fir.address_of(@only_declared) : !fir.ref<i32>
    %1 = fir.declare %0 {uniq_name = "only_declared"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %2 = fir.address_of(@in_function) : !fir.ref<i32>
    %3 = fir.alloca !fir.type<_QMmTlocal{x:f32}>
    %4 = fir.embox %a : (!fir.ref<!fir.array<2x!boxed>>) -> !fir.box<!fir.array<2x!boxed>>
    %5 = fir.embox %b : (!fir.ref<!fir.type<foreign>>) -> !fir.box<!fir.type<foreign>>
    return
  }
  func.func @host(%n: index) {
    %0 = fir.address_of(@pinned) : !fir.ref<i32>
    cuf.kernel<<<*, *>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
      %1 = fir.address_of(@in_loop) : !fir.ref<i32>
      "fir.end"() : () -> ()
    }
    return
  }
  gpu.module @cuda_device_mod {
    fir.global @there {data_attr = #cuf.cuda<device>} : i32
    gpu.func @kernel() kernel {
      %0 = fir.address_of(@in_gpu_function) : !fir.ref<i32>
      gpu.return
    }
  }
}
