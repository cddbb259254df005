// RUN: fir-opt-py --lower-workdistribute --remarks-filter=. --verify-diagnostics %s | FileCheck %s

!int = !fir.ref<i32>
!data = !fir.array<8xi32>
!row = !fir.ref<!data>
!box = !fir.box<!data>

// CHECK-LABEL: func @host(
// CHECK-NEXT:  fir.call @before
// CHECK-NEXT:  omp.teams {
// CHECK-NEXT:  omp.parallel {
// CHECK-NEXT:  fir.alloca i32
// CHECK-NEXT:  omp.distribute {
// CHECK-NEXT:  omp.wsloop {
// CHECK-NEXT:  omp.loop_nest
// CHECK-NOT:   omp.teams
// CHECK:       fir.do_loop
// CHECK:       fir.do_loop
func.func @host(%a: !row, %sum: !int, %n: index, %x: i32) {
  omp.teams {
    %own = fir.alloca i32
    // expected-remark@+1 {{loops spread over teams: 1}}
    omp.workdistribute {
      fir.call @before() : () -> ()
      fir.do_loop %i = %n to %n step %n unordered {
        fir.store %x to %own : !int
        %0 = fir.load %own : !int
        %element = fir.coordinate_of %a, %i : (!row, index) -> !int
        fir.store %0 to %element : !int
      }
      // expected-remark@+1 {{loop not spread: it is ordered, or it has results}}
      fir.do_loop %i = %n to %n step %n {
        fir.call @visit(%i) : (index) -> ()
      }
      // expected-remark@+1 {{loop not spread: its iterations update the same memory}}
      fir.do_loop %i = %n to %n step %n unordered {
        %0 = fir.load %sum : !int
        %1 = arith.addi %0, %x : i32
        fir.store %1 to %sum : !int
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @two_kernels(
// CHECK:       map_clauses(storage)
// CHECK:       omp.target_data
// CHECK:       omp.target_allocmem
// CHECK:       omp.target host_eval(
// CHECK:       omp.teams
// CHECK:       omp.target host_eval(
// CHECK:       omp.teams
// CHECK:       omp.target_freemem
func.func @two_kernels(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-remark@+1 {{loops spread over teams: 2}}
      omp.workdistribute {
        %heap = fir.allocmem !data
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %heap, %i : (!fir.heap<!data>, index) -> !int
          fir.store %x to %element : !int
        }
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %a, %i : (!row, index) -> !int
          fir.store %x to %element : !int
        }
        fir.freemem %heap : !fir.heap<!data>
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @copy(
// CHECK:       omp.target_data
// CHECK-COUNT-2: fir.call @omp_get_mapped_ptr
// CHECK:       fir.call @omp_target_memcpy
// CHECK-NOT:   _FortranAAssign
func.func @copy(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-remark@+1 {{loops spread over teams: 0}}
      omp.workdistribute {
        %shape = fir.shape %n : (index) -> !fir.shape<1>
        %box_a = fir.embox %a(%shape) : (!row, !fir.shape<1>) -> !box
        %box_b = fir.embox %b(%shape) : (!row, !fir.shape<1>) -> !box
        %slot = fir.alloca !box
        fir.store %box_a to %slot : !fir.ref<!box>
        %to = fir.convert %slot : (!fir.ref<!box>) -> !fir.ref<!fir.box<none>>
        %from = fir.convert %box_b : (!box) -> !fir.box<none>
        fir.call @_FortranAAssign(%to, %from) : (!fir.ref<!fir.box<none>>, !fir.box<none>) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @fill(
// CHECK:       omp.loop_nest
// CHECK:       fir.array_coor
// CHECK-NOT:   _FortranAAssign
func.func @fill(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-remark@+1 {{loops spread over teams: 1}}
      omp.workdistribute {
        %shape = fir.shape %n : (index) -> !fir.shape<1>
        %box_a = fir.embox %a(%shape) : (!row, !fir.shape<1>) -> !box
        %box_b = fir.embox %b(%shape) : (!row, !fir.shape<1>) -> !box
        %one = fir.alloca i32
        fir.store %x to %one : !int
        %scalar = fir.embox %one : (!int) -> !fir.box<i32>
        %slot = fir.alloca !box
        fir.store %box_a to %slot : !fir.ref<!box>
        %to = fir.convert %slot : (!fir.ref<!box>) -> !fir.ref<!fir.box<none>>
        %from = fir.convert %scalar : (!fir.box<i32>) -> !fir.box<none>
        fir.call @_FortranAAssign(%to, %from) : (!fir.ref<!fir.box<none>>, !fir.box<none>) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}
