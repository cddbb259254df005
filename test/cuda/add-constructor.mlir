// RUN: fir-opt-py --cuf-add-constructor --split-input-file --remarks-filter=. \
// RUN:   --verify-diagnostics %s | FileCheck %s

// CHECK:      llvm.func internal @__cudaFortranConstructor()
// CHECK-NEXT:   llvm.call @_FortranACUFRegisterAllocator()
// CHECK-NEXT:   %[[MODULE:.*]] = cuf.register_module @cuda_device_mod
// CHECK-NEXT:   cuf.register_kernel @cuda_device_mod::@kernel(%[[MODULE]]
// CHECK-NOT:    cuf.register_kernel
// CHECK:        arith.constant 12 : index
// CHECK-NEXT:   fir.address_of(@table)
// CHECK:        call @_FortranACUFRegisterVariable
// CHECK:        arith.constant 9 : index
// CHECK-NEXT:   fir.address_of(@pair)
// CHECK:        call @_FortranACUFRegisterVariable
// CHECK-NOT:    fir.call
// CHECK:        fir.address_of(@_QFkernelECwidth)
// CHECK:        call @_FortranACUFRegisterVariable
// CHECK-NEXT:   llvm.return
// CHECK:      llvm.mlir.global_ctors ctors = [@__cudaFortranConstructor], priorities = [0 : i32]
!pair = !fir.type<pair{a:f64,b:i8}>
module attributes {dlti.dl_spec = #dlti.dl_spec<f64 = dense<64> : vector<2xi64>>, gpu.container_module} {
  // expected-remark@+1 {{'table' is registered}}
  fir.global @table(dense<1> : tensor<3xi32>) {data_attr = #cuf.cuda<constant>} : !fir.array<3xi32>
  // expected-remark@+1 {{'pair' is registered}}
  fir.global @pair {data_attr = #cuf.cuda<device>} : !pair {
    %0 = fir.zero_bits !pair
    fir.has_value %0 : !pair
  }
  // expected-remark@+1 {{'elsewhere' is not registered: another file defines it}}
  fir.global @elsewhere {data_attr = #cuf.cuda<device>} : i32
  // expected-remark@+1 {{'not_copied' is not registered: it is not in the GPU module}}
  fir.global @not_copied(1 : i32) {data_attr = #cuf.cuda<device>} : i32
  // expected-remark@+1 {{'width' is registered}}
  fir.global @_QFkernelECwidth(1 : i32) {data_attr = #cuf.cuda<device>} constant : i32
  fir.global @on_host(1 : i32) : i32
  gpu.module @cuda_device_mod {
    fir.global @table {data_attr = #cuf.cuda<constant>} : !fir.array<3xi32>
    fir.global @pair {data_attr = #cuf.cuda<device>} : !pair
    fir.global @elsewhere {data_attr = #cuf.cuda<device>} : i32
    gpu.func @procedure() { gpu.return }
    // expected-remark@+1 {{the kernel 'kernel' is registered}}
    gpu.func @kernel() kernel { gpu.return }
  }
}

// -----

// CHECK:      llvm.call @_FortranACUFRegisterAllocator()
// CHECK-NEXT: llvm.return
// CHECK:      llvm.mlir.global_ctors
module attributes {gpu.container_module} {
  // expected-remark@+1 {{the GPU module is not registered: it has no kernel or variable}}
  gpu.module @cuda_device_mod {}
}

// -----

// CHECK:      llvm.call @_FortranACUFRegisterAllocator()
// CHECK-NEXT: llvm.return
llvm.func @_FortranACUFRegisterAllocator()

// -----

// expected-remark@+1 {{the module has its constructor already}}
llvm.func @__cudaFortranConstructor()
