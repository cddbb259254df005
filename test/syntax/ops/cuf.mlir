// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @memory(%arg0: index, %arg1: i32, %arg2: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %arg3: !fir.box<none>, %arg4: !fir.ref<i64>, %arg5: !fir.ref<!fir.logical<4>>, %arg6: !fir.ref<!fir.array<?xf32>>, %arg7: !fir.shape<1>) {
    %0 = cuf.alloc f32 {data_attr = #cuf.cuda<device>} -> !fir.ref<f32>
    %1 = cuf.alloc !fir.array<?x!fir.char<1,?>>(%arg1 : i32), %arg0 : index {bindc_name = "x", data_attr = #cuf.cuda<managed>, uniq_name = "_QEx"} -> !fir.ref<!fir.array<?x!fir.char<1,?>>>
    cuf.free %0 : !fir.ref<f32> {data_attr = #cuf.cuda<device>}
    %2 = cuf.allocate %arg2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> {data_attr = #cuf.cuda<device>} -> i32
    %3 = cuf.allocate %arg2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> source(%arg2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) errmsg(%arg3 : !fir.box<none>) stream(%arg4 : !fir.ref<i64>) {data_attr = #cuf.cuda<device>, hasStat} -> i32
    %4 = cuf.allocate %arg2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> pinned(%arg5 : !fir.ref<!fir.logical<4>>) {data_attr = #cuf.cuda<pinned>} -> i32
    %5 = cuf.deallocate %arg2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> {data_attr = #cuf.cuda<device>} -> i32
    %6 = cuf.deallocate %arg2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> errmsg(%arg3 : !fir.box<none>) {data_attr = #cuf.cuda<device>, hasStat} -> i32
    cuf.data_transfer %arg2 to %arg2 {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    cuf.data_transfer %arg6 to %arg6, %arg7 : !fir.shape<1> {transfer_kind = #cuf.cuda_transfer<device_host>} : !fir.ref<!fir.array<?xf32>>, !fir.ref<!fir.array<?xf32>>
    %7 = cuf.shared_memory f32 -> !fir.ref<f32>
    %8 = cuf.shared_memory[%arg1 : i32] !fir.array<?x!fir.char<1,?>>(%arg1 : i32), %arg0 : index align 8 {isStatic, uniq_name = "s"} -> !fir.ref<!fir.array<?x!fir.char<1,?>>>
    %9 = cuf.device_address @g -> <i32>
    cuf.sync_descriptor @g
    return
  }
  func.func @kernels(%arg0: i32, %arg1: index, %arg2: !fir.ref<i64>, %arg3: !fir.ref<i32>) attributes {cuf.cluster_dims = #cuf.cluster_dims<x = 2 : i64, y = 2 : i64, z = 1 : i64>, cuf.launch_bounds = #cuf.launch_bounds<maxTPB = 256 : i64, minBPM = 2 : i64, upperBoundClusterSize = 3 : i64>, cuf.proc_attr = #cuf.cuda_proc<grid_global>} {
    cuf.kernel_launch @k<<<%arg0, %arg0, %arg0, %arg0, %arg0, %arg0>>>()
    cuf.kernel_launch @k<<<%arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0>>>(%arg3) : (!fir.ref<i32>)
    cuf.kernel_launch @k<<<%arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg2 : !fir.ref<i64>>>>(%arg3, %arg0) : (!fir.ref<i32>, i32)
    cuf.kernel<<<*, (%arg0, %arg0), stream = %arg2 : !fir.ref<i64>>>> reduce(%arg3 : !fir.ref<i32> : [#fir.reduce_attr<add>]) (%arg4 : index, %arg5 : index) = (%arg1, %arg1 : index, index) to (%arg1, %arg1 : index, index)  step (%arg1, %arg1 : index, index) {
      "fir.end"() : () -> ()
    } {n = 2 : i64}
    cuf.kernel<<<%arg0, *>>> (%arg4 : index) = (%arg1 : index) to (%arg1 : index)  step (%arg1 : index) {
      "fir.end"() : () -> ()
    }
    return
  }
  module @registered attributes {gpu.container_module} {
    gpu.module @device {
      gpu.func @k() kernel {
        gpu.return
      }
    }
    func.func @register() {
      %0 = cuf.register_module @device -> !llvm.ptr
      cuf.register_kernel @device::@k(%0 : !llvm.ptr)
      return
    }
  }
}
