// RUN: fir-opt-py --acc-emit-remarks-loop=gpu-dim-separator=% --remarks-filter=acc %s -o %t 2>&1 | grep remark: | FileCheck %s --check-prefix=LOOP
// RUN: fir-opt-py --acc-emit-remarks-data --remarks-filter=acc %s -o %t 2>&1 | grep remark: | FileCheck %s --check-prefix=DATA
// RUN: fir-opt-py --acc-emit-remarks-private --remarks-filter=acc %s -o %t 2>&1 | grep remark: | FileCheck %s --check-prefix=PRIVATE

// LOOP: remark: [Passed] openacc | Category:acc-emit-remarks-loop | Function=loops | Remark="!$acc loop sequential"
// LOOP-NEXT: remark: {{.*}}"!$acc loop gang, worker(4), vector collapse(3) ! blockidx%y threadidx%y threadidx%x"
// LOOP-NEXT: remark: {{.*}}"Loop is not parallelized: complex control flow prevents parallelization"
func.func @loops(%n: index) {
  %c4 = arith.constant 4 : index
  %gangs = acc.par_width %n par_dim(#acc.par_dim<block_y>)
  %workers = acc.par_width %c4 par_dim(#acc.par_dim<thread_y>)
  acc.compute_region launch(%g = %gangs, %w = %workers) {
    scf.parallel (%i) = (%g) to (%g) step (%w) {
      scf.for %j = %g to %g step %w {
      }
      fir.do_loop %k = %g to %g step %w {
      }
      scf.reduce
    } {acc.par_dims = #acc<par_dims[block_y, thread_y, thread_x]>, acc.collapse_count = 3}
    scf.execute_region {
      scf.yield
    } {acc.unstructured_independent_loop}
    acc.yield
  } {origin = "acc.kernels"}
  acc.compute_region ins(%m = %n) : (index) {
    scf.for %j = %m to %m step %m {
    }
    acc.yield
  } {origin = "cuf.kernel"}
  return
}

// LOOP-NEXT: remark: {{.*}}Function=routine | Remark="!$acc loop vector ! threadidx%x"
// LOOP-NOT: remark:
func.func @routine() attributes {acc.specialized_routine = #acc.specialized_routine<@r, <vector>, "f">} {
  %c1 = arith.constant 1 : index
  %lanes = acc.par_width %c1 par_dim(#acc.par_dim<thread_x>)
  acc.compute_region launch(%w = %lanes) {
    scf.parallel (%i) = (%w) to (%w) step (%w) {
      scf.reduce
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.yield
  } {origin = "acc.routine"}
  return
}

!real = !fir.ref<f32>

// DATA: remark: {{.*}}"Generating copyin(u, v) [if not already present]"
// DATA-NEXT: remark: {{.*}}"Generating default present(d)"
// DATA-NEXT: remark: {{.*}}"Generating implicit present(i)"
// DATA-NEXT: remark: {{.*}}"Generating copy(sum) [if not already present]"
// DATA-NEXT: remark: {{.*}}"Generating exit data delete(u)"
// DATA-NOT: remark:
func.func @data(%x: !real, %u: !real {fir.bindc_name = "u"}) {
  %0 = acc.copyin varPtr(%x : !real) -> !real {dataClause = #acc<data_clause acc_reduction>, name = "sum"}
  %1 = acc.present varPtr(%x : !real) -> !real {implicit = true, name = "i"}
  %2 = acc.present varPtr(%x : !real) -> !real {acc.from_default, implicit = true, name = "d"}
  %3 = acc.copyin varPtr(%x : !real) -> !real {name = "v"}
  %4 = acc.copyin varPtr(%u : !real) -> !real
  %unnamed = acc.copyin varPtr(%x : !real) -> !real
  acc.data dataOperands(%0, %1, %2, %3, %4, %unnamed : !real, !real, !real, !real, !real, !real) {
    acc.terminator
  }
  %5 = acc.getdeviceptr varPtr(%u : !real) -> !real {dataClause = #acc<data_clause acc_delete>}
  acc.exit_data dataOperands(%5 : !real)
  %for_ever = acc.declare_enter dataOperands(%3 : !real)
  return
}

acc.private.recipe @own : !real init {
^bb0(%original: !real):
  %0 = fir.alloca f32
  acc.yield %0 : !real
}

// PRIVATE: remark: {{.*}}"Generating implicit private(<unknown>)"
// PRIVATE-NEXT: remark: {{.*}}"Generating private(t,s)"
// PRIVATE-NOT: remark:
func.func @privates(%x: !real, %t: !real, %s: !real) {
  %0 = acc.private varPtr(%t : !real) recipe(@own) -> !real {name = "t"}
  %1 = acc.private varPtr(%x : !real) recipe(@own) -> !real {implicit = true}
  %2 = acc.private varPtr(%s : !real) recipe(@own) -> !real {name = "s"}
  acc.parallel private(%0, %1, %2 : !real, !real, !real) {
    acc.yield
  }
  return
}
