// RUN: fir-opt-py --omp-host-op-filter --split-input-file --remarks-filter=. --verify-diagnostics %s

module attributes {omp.is_target_device = true} {
  // expected-remark@+1 {{'grid' is made internal to the device module}}
  llvm.mlir.global external @_QMmEgrid() : i32
  llvm.mlir.global internal @internal_already() : i32
  omp.declare_reduction @add : i32 init {
  ^bb0(%a: i32):
    omp.yield(%a : i32)
  } combiner {
  ^bb0(%a: i32, %b: i32):
    omp.yield(%a : i32)
  }
  // expected-remark@+1 {{'kernel' is kept whole: it runs on the device}}
  llvm.func @kernel() attributes {omp.declare_target = #omp.declaretarget<capture_clause = (to)>} {
    llvm.return
  }
  // expected-remark@+1 {{host code is removed from 'f', leaving 1 target region}}
  llvm.func @f(%n: i64) {
    // expected-remark@+1 {{'total' is replaced by an argument}}
    %total = llvm.alloca %n x i32 {bindc_name = "total"} : (i64) -> !llvm.ptr
    // expected-remark@+1 {{in_reduction is kept: 'total' is used and has no map}}
    omp.target in_reduction(@add %total -> %sum : !llvm.ptr) {
      %0 = llvm.load %sum : !llvm.ptr -> i32
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @f(%n: i32) {
    // expected-error@+1 {{'omp.target' op cannot have host_eval in a device module}}
    omp.target host_eval(%n -> %a : i32) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error@+1 {{arguments must be defined by 'omp.map.info' ops}}
    omp.target has_device_addr(%p -> %a : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  // expected-remark@+1 {{leaving 0 target regions}}
  llvm.func @host(%n: i32) -> i32 {
    llvm.return %n : i32
  }
  // expected-remark@+1 {{is kept whole}}
  llvm.func @device(%n: i32) attributes {omp.declare_target = #omp.declaretarget<device_type = (any)>} {
    // expected-error@+1 {{'llvm.call' op in device code calls the host function @host, which needs a declare target}}
    %0 = llvm.call @host(%n) : (i32) -> i32
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @f(%p: !llvm.ptr, %i: i64) {
    %each = omp.iterator(%k: i64) = (%i to %i step %i) {
      %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
      omp.yield(%map : !llvm.ptr)
    } -> !omp.iterated<!llvm.ptr>
    // expected-error@+1 {{'omp.target' op has an iterator in a map clause, which cannot be filtered}}
    omp.target map_iterated(%each : !omp.iterated<!llvm.ptr>) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  // expected-remark@+1 {{leaving 0 target regions}}
  llvm.func @same_type(%p: !llvm.ptr) {
    llvm.return
  }
  // No target names this recipe, so its call never runs on the device.
  omp.private {type = private} @on_host : i32 dealloc {
  ^bb0(%p: !llvm.ptr):
    llvm.call @same_type(%p) : (!llvm.ptr) -> ()
    omp.yield
  }
  omp.private {type = private} @on_device : i32 dealloc {
  ^bb0(%p: !llvm.ptr):
    // expected-error@+1 {{in device code calls the host function @same_type}}
    llvm.call @same_type(%p) : (!llvm.ptr) -> ()
    omp.yield
  }
  // expected-remark@+1 {{leaving 1 target region}}
  llvm.func @f(%p: !llvm.ptr) {
    omp.target private(@on_device %p -> %own : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  // expected-remark@+1 {{'cells' stays external: device code uses another file's}}
  llvm.mlir.global external @_QMmEcells() : i32
  // expected-remark@+1 {{'behind' stays external}}
  llvm.mlir.global external @_QMmEbehind() : i32
  // expected-remark@+1 {{made internal}}
  llvm.mlir.global external @_QMmEmapped() : i32
  // expected-remark@+1 {{made internal}}
  llvm.mlir.global external @_QMmEknown(3 : i32) : i32
  llvm.mlir.global external @table() {omp.declare_target = #omp.declaretarget<device_type = (any)>} : !llvm.ptr {
    %0 = llvm.mlir.addressof @f : !llvm.ptr
    %1 = llvm.mlir.addressof @_QMmEbehind : !llvm.ptr
    llvm.return %1 : !llvm.ptr
  }
  // expected-remark@+1 {{leaving 1 target region}}
  llvm.func @f() {
    %mapped = llvm.mlir.addressof @_QMmEmapped : !llvm.ptr
    %map = omp.map.info var_ptr(%mapped : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%map -> %a : !llvm.ptr) {
      %0 = llvm.mlir.addressof @_QMmEcells : !llvm.ptr
      %1 = llvm.mlir.addressof @_QMmEcells : !llvm.ptr
      %2 = llvm.mlir.addressof @_QMmEknown : !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}

// -----

// expected-remark@+1 {{functions that are not in the LLVM dialect are not filtered}}
module attributes {omp.is_target_device = true} {
  func.func @still_in_fir() {
    return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  // expected-remark@+1 {{leaving 1 target region}}
  llvm.func @address_taken() {
    omp.target {
      // expected-error@+1 {{in device code takes the address of the host function @address_taken}}
      %0 = llvm.mlir.addressof @address_taken : !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}
