// RUN: fir-opt-py --verify-diagnostics --offload-target-verifier=soft-check %s
// RUN: not fir-opt-py --offload-target-verifier %s 2>&1 | FileCheck %s
// RUN: not fir-opt-py --offload-target-verifier=device-type=multicore %s 2>&1 | FileCheck %s --check-prefix=HOST

// CHECK:      error: not yet implemented: offload target verifier failed due to 2 illegal live-in value(s) including: total
// CHECK:      error: not yet implemented: offload target verifier failed due to illegal symbol(s): on_host, print, missing
// HOST: error: not yet implemented: host/multicore verification for ACC compute constructs

!point = !fir.type<point{x:f32,tag:!fir.char<1>}>
!path = !fir.type<path{x:!fir.array<4xf32>}>
fir.global @on_host : i32
fir.global @declared {acc.declare = #acc.declare<dataClause = acc_create>} : i32
fir.global @managed {data_attr = #cuf.cuda<managed>} : i32
memref.global @in_gpu : memref<i32, #gpu.address_space<global>>
func.func private @print() attributes {cuf.proc_attr = #cuf.cuda_proc<host>}
func.func private @both() attributes {cuf.proc_attr = #cuf.cuda_proc<host_device>}
func.func private @_FortranAPause() attributes {fir.runtime}
acc.private.recipe @own : !fir.ref<i32> init {
^bb0(%original: !fir.ref<i32>):
  %0 = fir.alloca i32
  acc.yield %0 : !fir.ref<i32>
}

func.func @legal(%flag: !fir.logical<4>, %host: !fir.ref<i32>, %space: memref<i32, #gpu.address_space<global>>,
                 %device: !fir.ref<i32> {cuf.data_attr = #cuf.cuda<device>}) {
  %mapped = acc.copyin varPtr(%host : !fir.ref<i32>) -> !fir.ref<i32>
  %view = fir.convert %mapped : (!fir.ref<i32>) -> !fir.ptr<i32>
  %global = fir.address_of(@managed) : !fir.ref<i32>
  // expected-remark @below {{offload target verifier: passed validity check}}
  acc.parallel dataOperands(%mapped : !fir.ref<i32>) {
    %0 = acc.private varPtr(%host : !fir.ref<i32>) recipe(@own) -> !fir.ref<i32>
    %1 = fir.address_of(@declared) : !fir.ref<i32>
    %2 = memref.get_global @in_gpu : memref<i32, #gpu.address_space<global>>
    %3 = memref.load %space[] : memref<i32, #gpu.address_space<global>>
    fir.call @both(%flag, %view, %global, %device) : (!fir.logical<4>, !fir.ptr<i32>, !fir.ref<i32>, !fir.ref<i32>) -> ()
    fir.call @_FortranAPause() : () -> ()
    acc.yield
  }
  return
}

// expected-note @below {{value: an unnamed variable of type '!fir.ref<i32>'}}
func.func @illegal(%argument: !fir.ref<i32>) {
  // expected-note @below {{value: 'total' of type '!fir.ref<i32>'}}
  %total = fir.alloca i32 {bindc_name = "total"}
  // expected-warning @below {{offload target verifier: 2 illegal live-in value(s)}}
  // expected-warning @below {{offload target verifier: illegal symbol(s): on_host, print, missing}}
  acc.serial {
    %0 = fir.address_of(@on_host) : !fir.ref<i32>
    fir.call @print(%total, %argument) : (!fir.ref<i32>, !fir.ref<i32>) -> ()
    fir.call @missing() : () -> ()
    acc.yield
  }
  return
}

func.func @kernel_loop(%point: !fir.ref<!point>, %n: index, %size: i32) {
  // expected-note @below {{value}}
  %path = fir.alloca !path
  // expected-warning @below {{1 illegal live-in value(s)}}
  cuf.kernel<<<%size, %size>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
    fir.call @both(%point, %path) : (!fir.ref<!point>, !fir.ref<!path>) -> ()
    "fir.end"() : () -> ()
  }
  return
}
