// RUN: fir-opt-py --cuf-predefined-var-to-gpu --split-input-file --remarks-filter=. \
// RUN:   --verify-diagnostics %s | FileCheck %s

!dim3 = !fir.ref<!fir.type<dim3{x:i32,y:i32,z:i32}>>

func.func private @elsewhere() attributes {cuf.proc_attr = #cuf.cuda_proc<device>}

// Indices count from 1, and sizes are as the GPU gives them.
// CHECK-LABEL: @components
// CHECK:       %[[ONE:.*]] = arith.constant 1 : i32
// CHECK:       %[[TID:.*]] = nvvm.read.ptx.sreg.tid.y
// CHECK-NEXT:  %[[THREAD:.*]] = arith.addi %[[TID]], %[[ONE]]
// CHECK:       %[[BLOCKS:.*]] = nvvm.read.ptx.sreg.nctaid.z
// CHECK-NOT:   fir.{{address_of|declare|coordinate_of|load}}
// CHECK:       fir.call @use(%[[THREAD]], %[[BLOCKS]])
func.func @components() attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  %0 = fir.address_of(@threadidx) : !dim3
  // expected-remark@+1 {{'threadidx' is read from registers}}
  %thread = fir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_threadidx"} : (!dim3) -> !dim3
  %1 = fir.address_of(@griddim) : !dim3
  // expected-remark@+1 {{'griddim' is read from registers}}
  %grid = fir.declare %1 {uniq_name = "_QM__fortran_builtinsE__builtin_griddim"} : (!dim3) -> !dim3
  %2 = fir.coordinate_of %thread, y : (!dim3) -> !fir.ref<i32>
  %3 = fir.load %2 : !fir.ref<i32>
  %4 = fir.coordinate_of %grid, z : (!dim3) -> !fir.ref<i32>
  %5 = fir.load %4 : !fir.ref<i32>
  fir.call @use(%3, %5) : (i32, i32) -> ()
  return
}

// Inlining leaves declarations in regions, and several of one address.
// CHECK-LABEL: @inlined
// CHECK:       %[[SIZE:.*]] = nvvm.read.ptx.sreg.ntid.x
// CHECK-NOT:   fir.address_of
// CHECK:       fir.if
// CHECK-NEXT:  fir.call @use(%[[SIZE]])
func.func @inlined(%c: i1) attributes {cuf.proc_attr = #cuf.cuda_proc<device>} {
  %0 = fir.address_of(@blockdim) : !dim3
  %outer = fir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_blockdim"} : (!dim3) -> !dim3
  fir.if %c {
    // expected-remark@+1 {{'blockdim' is read from registers}}
    %inner = fir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_blockdim"} : (!dim3) -> !dim3
    %1 = fir.coordinate_of %inner, x : (!dim3) -> !fir.ref<i32>
    %2 = fir.load %1 : !fir.ref<i32>
    fir.call @use(%2) : (i32) -> ()
  }
  return
}

// CHECK-LABEL: @by_reference
// CHECK-NEXT:  %[[SLOT:.*]] = fir.alloca
// CHECK:       %[[Z:.*]] = nvvm.read.ptx.sreg.ntid.z
// CHECK:       %[[FIELD:.*]] = fir.coordinate_of %[[SLOT]], z
// CHECK-NEXT:  fir.store %[[Z]] to %[[FIELD]]
// CHECK-NEXT:  fir.declare %[[SLOT]]
func.func @by_reference() attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  %0 = fir.address_of(@blockdim) : !dim3
  // expected-remark@+2 {{'blockdim' is read from registers}}
  // expected-remark@+1 {{'blockdim' is copied to the stack, since its address is used}}
  %block = fir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_blockdim"} : (!dim3) -> !dim3
  %1 = fir.coordinate_of %block, z : (!dim3) -> !fir.ref<i32>
  fir.call @use(%1) : (!fir.ref<i32>) -> ()
  return
}

// CHECK-LABEL: @field_as_value
// CHECK-NEXT:  %[[SLOT:.*]] = fir.alloca
// CHECK:       %[[THREAD:.*]] = fir.declare %[[SLOT]]
// CHECK-NEXT:  fir.coordinate_of %[[THREAD]], %arg0
func.func @field_as_value(%field: !fir.field) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  %0 = fir.address_of(@threadidx) : !dim3
  // expected-remark@+2 {{is read from registers}}
  // expected-remark@+1 {{is copied to the stack}}
  %thread = fir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_threadidx"} : (!dim3) -> !dim3
  %1 = fir.coordinate_of %thread, %field : (!dim3, !fir.field) -> !fir.ref<i32>
  return
}

// CHECK-LABEL: @host
// CHECK-NOT:   nvvm
// CHECK:       fir.declare
// CHECK:       cuf.kernel
// CHECK:       nvvm.read.ptx.sreg.tid.x
// CHECK-NOT:   fir.declare
// CHECK:       acc.serial {
// CHECK-NEXT:  acc.yield
func.func @host(%n: index) {
  %0 = fir.address_of(@threadidx) : !dim3
  %1 = fir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_threadidx"} : (!dim3) -> !dim3
  cuf.kernel<<<*, *>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
    %2 = fir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_threadidx"} : (!dim3) -> !dim3
    "fir.end"() : () -> ()
  }
  acc.serial {
    acc.yield
  }
  return
}

// -----

func.func @not_a_dim3(%a: !fir.ref<i32>) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  // expected-error@+1 {{declares a predefined variable that is not a dim3}}
  %0 = fir.declare %a {uniq_name = "_QM__fortran_builtinsE__builtin_blockidx"} : (!fir.ref<i32>) -> !fir.ref<i32>
  return
}

// -----

// CHECK-LABEL: @hlfir
// CHECK-NEXT:  %[[SLOT:.*]] = fir.alloca
// CHECK:       hlfir.declare %[[SLOT]]
!dim3 = !fir.ref<!fir.type<dim3{x:i32,y:i32,z:i32}>>
func.func @hlfir() attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
  %0 = fir.address_of(@blockidx) : !dim3
  // expected-remark@+2 {{is read from registers}}
  // expected-remark@+1 {{is copied to the stack}}
  %1:2 = hlfir.declare %0 {uniq_name = "_QM__fortran_builtinsE__builtin_blockidx"} : (!dim3) -> (!dim3, !dim3)
  %2 = hlfir.designate %1#0{"x"} : (!dim3) -> !fir.ref<i32>
  return
}
