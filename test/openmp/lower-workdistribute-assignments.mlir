// RUN: fir-opt-py --lower-workdistribute --split-input-file --verify-diagnostics %s | FileCheck %s

// Calls of the runtime's `Assign` in a target region.

!data = !fir.array<8x8xi32>
!grid = !fir.ref<!data>
!box = !fir.box<!data>
!column = !fir.box<!fir.array<8xi32>>

// CHECK-LABEL: func @fill_two_dimensions(
// CHECK:       %[[SIZE:.*]] = arith.muli
// CHECK:       omp.target device(%arg2 : i32) host_eval({{.*}}, %[[SIZE]] ->
// CHECK:       omp.loop_nest
// CHECK:       arith.remsi
// CHECK:       arith.divsi
// CHECK:       arith.remsi
func.func @fill_two_dimensions(%host_a: !grid, %host_b: !grid, %device: i32) {
  %map_a = omp.map.info var_ptr(%host_a : !grid, !data) map_clauses(tofrom) capture(ByRef) -> !grid
  %map_b = omp.map.info var_ptr(%host_b : !grid, !data) map_clauses(tofrom) capture(ByRef) -> !grid
  omp.target device(%device : i32) map_entries(%map_a -> %a, %map_b -> %b : !grid, !grid) {
    %one = arith.constant 1 : index
    %n = arith.constant 8 : index
    %shape = fir.shape %n, %n : (index, index) -> !fir.shape<2>
    omp.teams {
      omp.workdistribute {
        %to = fir.embox %a(%shape) : (!grid, !fir.shape<2>) -> !box
        %scalar = fir.convert %b : (!grid) -> !fir.ref<i32>
        %from = fir.embox %scalar : (!fir.ref<i32>) -> !fir.box<i32>
        fir.call @_FortranAAssign(%to, %from) : (!box, !fir.box<i32>) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// Two columns of an array that start in one row cannot overlap in part.
// CHECK-LABEL: func @columns(
// CHECK:       fir.call @omp_target_memcpy
func.func @columns(%host_a: !grid, %host_b: !grid, %device: i32) {
  %map_a = omp.map.info var_ptr(%host_a : !grid, !data) map_clauses(tofrom) capture(ByRef) -> !grid
  %map_b = omp.map.info var_ptr(%host_b : !grid, !data) map_clauses(tofrom) capture(ByRef) -> !grid
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !grid, !grid) {
    %one = arith.constant 1 : index
    %n = arith.constant 8 : index
    %shape = fir.shape %n, %n : (index, index) -> !fir.shape<2>
    omp.teams {
      omp.workdistribute {
        %none = fir.undefined index
        %slice = fir.slice %one, %n, %one, %n, %none, %none : (index, index, index, index, index, index) -> !fir.slice<2>
        %to = fir.embox %a(%shape) [%slice] : (!grid, !fir.shape<2>, !fir.slice<2>) -> !column
        %top = fir.array_coor %a(%shape) %one, %one : (!grid, !fir.shape<2>, index, index) -> !fir.ref<i32>
        %first = fir.convert %top : (!fir.ref<i32>) -> !fir.ref<!fir.array<8xi32>>
        %length = fir.shape %n : (index) -> !fir.shape<1>
        %from = fir.embox %first(%length) : (!fir.ref<!fir.array<8xi32>>, !fir.shape<1>) -> !column
        fir.call @_FortranAAssign(%to, %from) : (!column, !column) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @unknown_slice(
// CHECK:       fir.call @_FortranAAssign
func.func @unknown_slice(%host_a: !grid, %host_b: !grid, %device: i32) {
  %map_a = omp.map.info var_ptr(%host_a : !grid, !data) map_clauses(tofrom) capture(ByRef) -> !grid
  %map_b = omp.map.info var_ptr(%host_b : !grid, !data) map_clauses(tofrom) capture(ByRef) -> !grid
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !grid, !grid) {
    %one = arith.constant 1 : index
    %n = arith.constant 8 : index
    %shape = fir.shape %n, %n : (index, index) -> !fir.shape<2>
    omp.teams {
      // expected-warning@+1 {{may not be contiguous}}
      omp.workdistribute {
        %slice = fir.undefined !fir.slice<2>
        %to = fir.embox %a(%shape) [%slice] : (!grid, !fir.shape<2>, !fir.slice<2>) -> !box
        %from = fir.embox %b(%shape) : (!grid, !fir.shape<2>) -> !box
        fir.call @_FortranAAssign(%to, %from) : (!box, !box) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

!data = !fir.array<8x8xi32>
!grid = !fir.ref<!data>
!box = !fir.box<!data>

func.func private @omp_target_memcpy()

// CHECK-LABEL: func @routine_taken(
// CHECK:       fir.call @_FortranAAssign
func.func @routine_taken(%host_a: !grid, %host_b: !grid, %device: i32) {
  %map_a = omp.map.info var_ptr(%host_a : !grid, !data) map_clauses(tofrom) capture(ByRef) -> !grid
  %map_b = omp.map.info var_ptr(%host_b : !grid, !data) map_clauses(tofrom) capture(ByRef) -> !grid
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !grid, !grid) {
    %one = arith.constant 1 : index
    %n = arith.constant 8 : index
    %shape = fir.shape %n, %n : (index, index) -> !fir.shape<2>
    omp.teams {
      // expected-warning@+1 {{the module declares 'omp_target_memcpy' with another type}}
      omp.workdistribute {
        %to = fir.embox %a(%shape) : (!grid, !fir.shape<2>) -> !box
        %from = fir.embox %b(%shape) : (!grid, !fir.shape<2>) -> !box
        fir.call @_FortranAAssign(%to, %from) : (!box, !box) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

!heap = !fir.box<!fir.heap<!fir.array<?xi32>>>

// The kernel loads the descriptor itself, since the host's has the host's address in it.
// CHECK-LABEL: func @fill_allocatable(
// CHECK:       omp.map.info {{.*}} i32) map_clauses(to) capture(ByCopy)
// CHECK:       omp.map.info {{.*}} i32) map_clauses(to) capture(ByCopy)
// CHECK:       %[[LAST:.*]] = arith.subi
// CHECK:       omp.target host_eval({{.*}}, %[[LAST]] -> {{.*}}) map_entries(%{{[0-9]+}} -> %[[H:[^,]*]],
// CHECK:       fir.load %[[H]] :
func.func @fill_allocatable(%host_h: !fir.ref<!heap>, %host_x: !fir.ref<i32>) {
  %map_h = omp.map.info var_ptr(%host_h : !fir.ref<!heap>, !heap) map_clauses(to) capture(ByRef) -> !fir.ref<!heap>
  %map_x = omp.map.info var_ptr(%host_x : !fir.ref<i32>, i32) map_clauses(to) capture(ByCopy) -> !fir.ref<i32>
  omp.target map_entries(%map_h -> %h, %map_x -> %x : !fir.ref<!heap>, !fir.ref<i32>) {
    omp.teams {
      omp.workdistribute {
        %from = fir.embox %x : (!fir.ref<i32>) -> !fir.box<i32>
        fir.call @_FortranAAssign(%h, %from) : (!fir.ref<!heap>, !fir.box<i32>) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

!data = !fir.array<?xi32>
!row = !fir.ref<!data>
!box = !fir.box<!data>

// An array that may be empty gets no iteration beyond its size, and the copy is made on the
// default device.
// CHECK-LABEL: func @unknown_size(
// CHECK:       %[[LAST:.*]] = arith.subi
// CHECK:       omp.target host_eval({{.*}}, %[[LAST]] ->
// CHECK:       %[[DEVICE:.*]] = fir.call @omp_get_default_device()
// CHECK:       fir.call @omp_target_memcpy({{.*}}, %[[DEVICE]], %[[DEVICE]])
func.func @unknown_size(%host_a: !row, %host_b: !row, %host_x: !fir.ref<i32>) {
  %map_a = omp.map.info var_ptr(%host_a : !row, i32) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, i32) map_clauses(tofrom) capture(ByRef) -> !row
  %map_x = omp.map.info var_ptr(%host_x : !fir.ref<i32>, i32) map_clauses(to) capture(ByCopy) -> !fir.ref<i32>
  omp.target map_entries(%map_a -> %a, %map_b -> %b, %map_x -> %x : !row, !row, !fir.ref<i32>) {
    %n = arith.constant 0 : index
    %shape = fir.shape %n : (index) -> !fir.shape<1>
    omp.teams {
      omp.workdistribute {
        %first = fir.embox %a(%shape) : (!row, !fir.shape<1>) -> !box
        %second = fir.embox %b(%shape) : (!row, !fir.shape<1>) -> !box
        %scalar = fir.embox %x : (!fir.ref<i32>) -> !fir.box<i32>
        fir.call @_FortranAAssign(%first, %scalar) : (!box, !fir.box<i32>) -> ()
        fir.call @_FortranAAssign(%second, %first) : (!box, !box) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}
