// RUN: fir-opt-py --omp-mark-declare-target --remarks-filter=. --verify-diagnostics %s | FileCheck %s

#host = #omp.declaretarget<device_type = (host), capture_clause = (enter)>
#any = #omp.declaretarget<device_type = (any), capture_clause = (to)>

// CHECK: @on_host(){{.*}}device_type = (host)
func.func @on_host() attributes {omp.declare_target = #host} {
  fir.call @helper() : () -> ()
  fir.call @on_both() : () -> ()
  return
}
// CHECK: @helper(){{.*}}device_type = (host), capture_clause = (enter)
// expected-remark@+1 {{marked 'helper' for device_type(host)}}
func.func private @helper()
// CHECK: @on_both(){{.*}}device_type = (any), capture_clause = (enter)
// expected-remark@+2 {{marked 'on_both' for device_type(host)}}
// expected-remark@+1 {{marked 'on_both' for device_type(any)}}
func.func private @on_both()
// CHECK: @stated(){{.*}}device_type = (any), capture_clause = (to)>
func.func private @stated() attributes {omp.declare_target = #any}

// CHECK: @recursive(){{.*}}device_type = (nohost), capture_clause = (to)
// expected-remark@+1 {{marked 'recursive' for device_type(nohost)}}
func.func @recursive() {
  func.call @recursive() : () -> ()
  %0 = fir.address_of(@passed_on) : () -> ()
  %1 = fir.address_of(@variable) : !fir.ref<i32>
  fir.call @undeclared() : () -> ()
  return
}
// CHECK: @passed_on(){{.*}}nohost
// expected-remark@+1 {{marked 'passed_on'}}
func.func private @passed_on()
// CHECK: fir.global @variable : i32{{$}}
fir.global @variable : i32

// CHECK: @prepare(){{.*}}nohost
// expected-remark@+1 {{marked 'prepare'}}
func.func private @prepare()
omp.private {type = private} @own : i32 init {
^bb0(%mold: !fir.ref<i32>, %copy: !fir.ref<i32>):
  fir.call @prepare() : () -> ()
  omp.yield(%copy : !fir.ref<i32>)
}
// CHECK: @combine(){{.*}}nohost
// expected-remark@+1 {{marked 'combine'}}
func.func private @combine()
omp.declare_reduction @merge : i32 init {
^bb0(%mold: i32):
  omp.yield(%mold : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  fir.call @combine() : () -> ()
  omp.yield(%a : i32)
}
// CHECK: @broadcast({{.*}}nohost
// expected-remark@+1 {{marked 'broadcast'}}
func.func private @broadcast(!fir.ref<i32>, !fir.ref<i32>)

// CHECK: @outside(){{$}}
func.func private @outside()
// CHECK: @launch(%{{.*}}: !fir.ref<i32>) {
func.func @launch(%x: !fir.ref<i32>) {
  fir.call @outside() : () -> ()
  omp.target private(@own %x -> %y : !fir.ref<i32>) {
    fir.call @on_both() : () -> ()
    fir.call @stated() : () -> ()
    omp.parallel reduction(@merge %y -> %z : !fir.ref<i32>) {
      fir.call @recursive() : () -> ()
      omp.single copyprivate(%z -> @broadcast : !fir.ref<i32>) {
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}
