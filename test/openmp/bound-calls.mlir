// RUN: fir-opt-py --omp-mark-declare-target --omp-function-filtering --split-input-file %s | FileCheck %s

!base = !fir.type<base{i:i32}>

// The host's call goes with its binding.
// CHECK-NOT:   fir.dt_entry
// CHECK-LABEL: func @on_host(
// CHECK-NEXT:  omp.target
module attributes {omp.is_target_device = true} {
  fir.type_info @base : !base dispatch_table {
    fir.dt_entry "note", @note
  }
  func.func private @note(!fir.class<!base>)
  func.func @on_host(%x: !fir.class<!base>) {
    fir.dispatch "note"(%x : !fir.class<!base>) (%x : !fir.class<!base>) {pass_arg_pos = 0 : i32}
    omp.target {
      omp.terminator
    }
    return
  }
}

// -----

!base = !fir.type<base{i:i32}>
!child = !fir.type<child{base:!base}>
!other = !fir.type<other{i:i32}>

// The device gets each procedure that its call may reach, and the bindings keep their positions.
// CHECK:       fir.dt_entry "note"
// CHECK-NEXT:  fir.dt_entry "size"
// CHECK-NOT:   private @{{note|other_size}}
// CHECK:       func.func private @base_size(
// CHECK-NEXT:  func.func private @child_size(
// CHECK-NEXT:  func @on_device(
// CHECK-NEXT:  fir.dispatch
module attributes {omp.is_target_device = true} {
  fir.type_info @base : !base dispatch_table {
    fir.dt_entry "note", @note
    fir.dt_entry "size", @base_size
  }
  fir.type_info @child extends !base : !child dispatch_table {
    fir.dt_entry "note", @note
    fir.dt_entry "size", @child_size
  }
  fir.type_info @other : !other dispatch_table {
    fir.dt_entry "size", @other_size
  }
  func.func private @note(!fir.class<!base>)
  func.func private @other_size(!fir.class<!other>)
  func.func private @base_size(!fir.class<!base>)
  func.func private @child_size(!fir.class<!child>)
  func.func @on_device(%x: !fir.class<!base>)
      attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    fir.dispatch "size"(%x : !fir.class<!base>) (%x : !fir.class<!base>) {pass_arg_pos = 0 : i32}
    return
  }
}
