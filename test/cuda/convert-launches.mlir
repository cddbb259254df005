// RUN: fir-opt-py --cuf-convert --remarks-filter=. --verify-diagnostics %s | FileCheck %s

!ref = !fir.ref<!fir.box<!fir.heap<f32>>>
module attributes {gpu.container_module} {
  fir.global @cache {data_attr = #cuf.cuda<device>} : !fir.box<!fir.heap<f32>>
  fir.global @on_host : !fir.box<!fir.heap<f32>>
  fir.global @_QMmEseed {data_attr = #cuf.cuda<constant>} : i32
  func.func private @clustered() attributes {cuf.proc_attr = #cuf.cuda_proc<grid_global>,
    cuf.cluster_dims = #cuf.cluster_dims<x = 2 : i64, y = 3 : i64, z = 4 : i64>}
  gpu.module @cuda_device_mod {
    gpu.func @clustered() kernel { gpu.return }
    gpu.func @plain(%a: !ref, %b: !ref, %n: i32) kernel { gpu.return }
  }

  // CHECK-LABEL: @configuration
  // CHECK:      %[[GRID:.*]] = arith.index_cast %arg0
  // CHECK:      %[[STREAM:.*]] = cuf.stream_cast %arg2
  // CHECK-NEXT: gpu.launch_func [%[[STREAM]]] @cuda_device_mod::@clustered clusters in (%c2, %c3, %c4) blocks in (%[[GRID]],
  // CHECK-SAME: dynamic_shared_memory_size %arg1 {cuf.proc_attr = #cuf.cuda_proc<grid_global>}
  func.func @configuration(%n: i32, %bytes: i32, %stream: !fir.ref<i64>) {
    // expected-remark@+1 {{'clustered' is launched from the GPU module}}
    cuf.kernel_launch @clustered<<<%n, %n, %n, %n, %n, %n, %bytes, %stream : !fir.ref<i64>>>>()
    return
  }

  // The host keeps its own descriptor, and passes the device's.
  // CHECK-LABEL: @descriptors
  // CHECK-NEXT: %[[ADDRESS:.*]] = fir.address_of(@cache)
  // CHECK-NEXT: fir.declare %[[ADDRESS]]
  // CHECK:      %[[HOST:.*]] = fir.declare
  // CHECK:      %[[RAW:.*]] = fir.call @_FortranACUFGetDeviceAddress
  // CHECK-NEXT: %[[COPY:.*]] = fir.convert %[[RAW]]
  // CHECK-NEXT: dynamic_shared_memory_size %c0_i32 args(%[[COPY]] : {{.*}}, %[[HOST]] : {{.*}}) {cuf.proc_attr = #cuf.cuda_proc<global>}
  // CHECK:      CUFSyncGlobalDescriptor
  // CHECK:      CUFGetDeviceAddress
  func.func @descriptors(%n: i32) {
    %0 = fir.address_of(@cache) : !ref
    %cache = fir.declare %0 {uniq_name = "cache"} : (!ref) -> !ref
    %1 = fir.address_of(@on_host) : !ref
    %host = fir.declare %1 {uniq_name = "on_host"} : (!ref) -> !ref
    // expected-remark@+1 {{'plain' is launched}}
    cuf.kernel_launch @plain<<<%n, %n, %n, %n, %n, %n>>>(%cache, %host, %n) : (!ref, !ref, i32)
    // expected-remark@+1 {{'cuf.sync_descriptor' became a call of @_FortranACUFSyncGlobalDescriptor}}
    cuf.sync_descriptor @cache
    // expected-remark@+1 {{'cuf.device_address' became a call}}
    %2 = cuf.device_address @cache -> !ref
    return
  }

  // CHECK-LABEL: @host_load
  // CHECK-NEXT: %[[SLOT:.*]] = fir.alloca i32
  // CHECK:      CUFDataTransferPtrPtr(%{{.*}}, %c4_i64, %c1_i32,
  // CHECK-NEXT: fir.load %[[SLOT]]
  fir.global @sizes {data_attr = #cuf.cuda<device>} : !fir.array<2xi32>
  func.func @host_load(%i: index) -> i32 {
    %0 = fir.address_of(@sizes) : !fir.ref<!fir.array<2xi32>>
    %1 = fir.shape %i : (index) -> !fir.shape<1>
    // expected-remark@+1 {{'sizes' stands for its copy on the device}}
    %2 = fir.declare %0(%1) {uniq_name = "sizes"} : (!fir.ref<!fir.array<2xi32>>, !fir.shape<1>) -> !fir.ref<!fir.array<2xi32>>
    %3 = fir.coordinate_of %2, %i : (!fir.ref<!fir.array<2xi32>>, index) -> !fir.ref<i32>
    // expected-remark@+2 {{the value is fetched from the device}}
    // expected-remark@+1 {{'cuf.data_transfer' became a call}}
    %4 = fir.load %3 : !fir.ref<i32>
    return %4 : i32
  }

  // CHECK-LABEL: @variable
  // CHECK:      %[[RAW:.*]] = fir.call @_FortranACUFGetDeviceAddress
  // CHECK-NEXT: %[[COPY:.*]] = fir.convert %[[RAW]]
  // CHECK-NEXT: fir.declare %[[COPY]]
  // CHECK-NOT:  CUFGetDeviceAddress(%
  func.func @variable(%n: index) {
    %0 = fir.address_of(@_QMmEseed) : !fir.ref<i32>
    // expected-remark@+1 {{'seed' stands for its copy on the device}}
    %seed = fir.declare %0 {uniq_name = "_QMmEseed"} : (!fir.ref<i32>) -> !fir.ref<i32>
    fir.call @use(%seed) : (!fir.ref<i32>) -> ()
    %unused = fir.declare %0 {uniq_name = "_QMmEseed"} : (!fir.ref<i32>) -> !fir.ref<i32>
    cuf.kernel<<<*, *>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
      %inside = fir.declare %0 {uniq_name = "_QMmEseed"} : (!fir.ref<i32>) -> !fir.ref<i32>
      fir.call @use(%inside) : (!fir.ref<i32>) -> ()
      "fir.end"() : () -> ()
    }
    return
  }
}
