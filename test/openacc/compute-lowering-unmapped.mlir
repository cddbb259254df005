// RUN: fir-opt-py --acc-compute-lowering --verify-diagnostics %s

!real = !fir.ref<f32>
func.func @once_for_each(%a: !real {fir.bindc_name = "a"}, %b: memref<f32>, %by_value: f32) {
  %box = fir.embox %a : (!real) -> !fir.box<f32>
  // expected-warning@+2 {{no clause maps 'a', so the kernel takes a host address; run 'acc-implicit-data' first}}
  // expected-warning@+1 {{no clause maps an unnamed variable}}
  acc.parallel {
    fir.call @use(%a, %box, %b, %by_value) : (!real, !fir.box<f32>, memref<f32>, f32) -> ()
    acc.yield
  }
  acc.serial {
    fir.store %by_value to %a : !real
    acc.yield
  }
  return
}

func.func @mapped(%own: !real, %outer: !real {fir.bindc_name = "outer"}, %entered: !real) {
  %0 = acc.copyin varPtr(%entered : !real) structured(false) -> !real
  acc.enter_data dataOperands(%0 : !real)
  %declared = fir.address_of(@g) {acc.declare = #acc.declare<dataClause = acc_create>} : !real
  %cuda = cuf.alloc f32 {data_attr = #cuf.cuda<device>} -> !real
  %absent = fir.absent !real
  %1 = acc.present varPtr(%outer : !real) -> !real
  acc.data dataOperands(%1 : !real) {
    %2 = acc.present varPtr(%own : !real) -> !real
    acc.parallel dataOperands(%2 : !real) {
      fir.call @use(%2, %own, %outer, %entered) : (!real, !real, !real, !real) -> ()
      fir.call @use(%declared, %cuda, %absent, %1) : (!real, !real, !real, !real) -> ()
      acc.yield
    }
    acc.terminator
  }
  %private = fir.alloca f32
  acc.parallel {
    %initial = acc.firstprivate_map varPtr(%private : !real) -> !real
    acc.yield
  }
  // expected-warning@+1 {{no clause maps 'outer'}}
  acc.kernels {
    %3 = fir.load %outer : !real
    fir.store %3 to %entered : !real
    acc.terminator
  }
  return
}
