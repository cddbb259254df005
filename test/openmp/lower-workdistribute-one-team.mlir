// RUN: fir-opt-py --lower-workdistribute --remarks-filter=. --verify-diagnostics %s | FileCheck %s

// Target regions that would not do the same if they were split.

!int = !fir.ref<i32>
!data = !fir.array<8xi32>
!row = !fir.ref<!data>
!box = !fir.box<!data>

// CHECK-LABEL: func @host_reads(
// CHECK:       omp.target map_entries
// CHECK-NOT:   omp.teams
// CHECK:       omp.parallel {
// CHECK-NEXT:  omp.wsloop {
// CHECK:       fir.load
// CHECK:       omp.parallel {
func.func @host_reads(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{workdistribute runs in one team, since a statement outside the loops reads}}
      omp.workdistribute {
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %a, %i : (!row, index) -> !int
          fir.store %x to %element : !int
        }
        %first = fir.coordinate_of %a, %n : (!row, index) -> !int
        %new = fir.load %first : !int
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %b, %i : (!row, index) -> !int
          fir.store %new to %element : !int
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @host_writes(
// CHECK-NOT:   omp.target_data
func.func @host_writes(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{a statement outside the loops changes 'a'}}
      omp.workdistribute {
        %shape = fir.shape %n : (index) -> !fir.shape<1>
        %named = fir.declare %a(%shape) {uniq_name = "_QFfEa"} : (!row, !fir.shape<1>) -> !row
        %first = fir.coordinate_of %named, %n : (!row, index) -> !int
        fir.store %x to %first : !int
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %b, %i : (!row, index) -> !int
          fir.store %x to %element : !int
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @runtime_call(
// CHECK-NOT:   omp.target_data
func.func @runtime_call(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{'_FortranASum' is called outside the loops}}
      omp.workdistribute {
        fir.call @_FortranASum(%a) : (!row) -> ()
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %b, %i : (!row, index) -> !int
          fir.store %x to %element : !int
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @stack_temporary(
// CHECK-NOT:   omp.target_data
func.func @stack_temporary(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{a loop uses a temporary that would be on the host}}
      omp.workdistribute {
        %slot = fir.alloca !data
        fir.call @fill_in(%slot) : (!row) -> ()
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %slot, %i : (!row, index) -> !int
          fir.store %x to %element : !int
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @heap_temporary(
// CHECK-NOT:   omp.target_data
func.func @heap_temporary(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{a statement outside the loops uses a temporary array}}
      omp.workdistribute {
        %heap = fir.allocmem !data
        fir.call @fill_in(%heap) : (!fir.heap<!data>) -> ()
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %a, %i : (!row, index) -> !int
          fir.store %x to %element : !int
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @task(
// CHECK-NOT:   omp.target_data
func.func @task(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target nowait map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{the target region is a task that others may wait for}}
      omp.workdistribute {
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %a, %i : (!row, index) -> !int
          fir.store %x to %element : !int
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @device_addresses(
// CHECK-NOT:   omp.target_data
func.func @device_addresses(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target is_device_ptr(%host_a : !row) map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{the target region is given device addresses}}
      omp.workdistribute {
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %a, %i : (!row, index) -> !int
          fir.store %x to %element : !int
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @by_copy(
// CHECK-NOT:   omp.target_data
func.func @by_copy(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByCopy) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByCopy) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{the maps of the target region cannot be moved to 'omp.target_data'}}
      omp.workdistribute {
        fir.do_loop %i = %n to %n step %n unordered {
          %element = fir.coordinate_of %a, %i : (!row, index) -> !int
          fir.store %x to %element : !int
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @condition(
// CHECK-NOT:   omp.target_data
func.func @condition(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target if(%c) map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{the target region has an 'if' clause}}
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

// CHECK-LABEL: func @overlap(
// CHECK-NOT:   omp.target_data
func.func @overlap(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{the two sides of an assignment may overlap}}
      omp.workdistribute {
        %shape = fir.shape %n : (index) -> !fir.shape<1>
        %box_a = fir.embox %a(%shape) : (!row, !fir.shape<1>) -> !box
        %box_b = fir.embox %b(%shape) : (!row, !fir.shape<1>) -> !box
        %slot = fir.alloca !box
        fir.store %box_a to %slot : !fir.ref<!box>
        %to = fir.convert %slot : (!fir.ref<!box>) -> !fir.ref<!fir.box<none>>
        %from = fir.convert %box_a : (!box) -> !fir.box<none>
        fir.call @_FortranAAssign(%to, %from) : (!fir.ref<!fir.box<none>>, !fir.box<none>) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @conversion(
// CHECK-NOT:   omp.target_data
func.func @conversion(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{an assignment is more than a copy of bytes}}
      omp.workdistribute {
        %shape = fir.shape %n : (index) -> !fir.shape<1>
        %box_a = fir.embox %a(%shape) : (!row, !fir.shape<1>) -> !box
        %box_b = fir.embox %b(%shape) : (!row, !fir.shape<1>) -> !box
        %reals = fir.convert %box_b : (!box) -> !fir.box<!fir.array<8xf32>>
        %slot = fir.alloca !box
        fir.store %box_a to %slot : !fir.ref<!box>
        %to = fir.convert %slot : (!fir.ref<!box>) -> !fir.ref<!fir.box<none>>
        %from = fir.convert %reals : (!fir.box<!fir.array<8xf32>>) -> !fir.box<none>
        fir.call @_FortranAAssign(%to, %from) : (!fir.ref<!fir.box<none>>, !fir.box<none>) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @strided(
// CHECK-NOT:   omp.target_data
func.func @strided(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{an assignment has an array that may not be contiguous}}
      omp.workdistribute {
        %shape = fir.shape %n : (index) -> !fir.shape<1>
        %box_a = fir.embox %a(%shape) : (!row, !fir.shape<1>) -> !box
        %box_b = fir.embox %b(%shape) : (!row, !fir.shape<1>) -> !box
        %slice = fir.slice %n, %n, %n : (index, index, index) -> !fir.slice<1>
        %part = fir.embox %b(%shape) [%slice] : (!row, !fir.shape<1>, !fir.slice<1>) -> !box
        %slot = fir.alloca !box
        fir.store %box_a to %slot : !fir.ref<!box>
        %to = fir.convert %slot : (!fir.ref<!box>) -> !fir.ref<!fir.box<none>>
        %from = fir.convert %part : (!box) -> !fir.box<none>
        fir.call @_FortranAAssign(%to, %from) : (!fir.ref<!fir.box<none>>, !fir.box<none>) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @unmapped_source(
// CHECK-NOT:   omp.target_data
func.func @unmapped_source(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{an assignment copies data that is not mapped}}
      omp.workdistribute {
        %shape = fir.shape %n : (index) -> !fir.shape<1>
        %box_a = fir.embox %a(%shape) : (!row, !fir.shape<1>) -> !box
        %box_b = fir.embox %b(%shape) : (!row, !fir.shape<1>) -> !box
        %table = fir.address_of(@table) : !row
        %other = fir.embox %table(%shape) : (!row, !fir.shape<1>) -> !box
        %slot = fir.alloca !box
        fir.store %box_a to %slot : !fir.ref<!box>
        %to = fir.convert %slot : (!fir.ref<!box>) -> !fir.ref<!fir.box<none>>
        %from = fir.convert %other : (!box) -> !fir.box<none>
        fir.call @_FortranAAssign(%to, %from) : (!fir.ref<!fir.box<none>>, !fir.box<none>) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @unmapped_destination(
// CHECK-NOT:   omp.target_data
func.func @unmapped_destination(%host_a: !row, %host_b: !row, %c: i1) {
  %map_a = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  %map_b = omp.map.info var_ptr(%host_b : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map_a -> %a, %map_b -> %b : !row, !row) {
    %n = arith.constant 8 : index
    %x = arith.constant 1 : i32
    omp.teams {
      // expected-warning@+1 {{an assignment changes data that is not mapped}}
      omp.workdistribute {
        %shape = fir.shape %n : (index) -> !fir.shape<1>
        %box_a = fir.embox %a(%shape) : (!row, !fir.shape<1>) -> !box
        %box_b = fir.embox %b(%shape) : (!row, !fir.shape<1>) -> !box
        %table = fir.address_of(@table) : !row
        %other = fir.embox %table(%shape) : (!row, !fir.shape<1>) -> !box
        %slot = fir.alloca !box
        fir.store %other to %slot : !fir.ref<!box>
        %to = fir.convert %slot : (!fir.ref<!box>) -> !fir.ref<!fir.box<none>>
        %from = fir.convert %box_a : (!box) -> !fir.box<none>
        fir.call @_FortranAAssign(%to, %from) : (!fir.ref<!fir.box<none>>, !fir.box<none>) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @conditional_teams(
// CHECK-NOT:   omp.teams
func.func @conditional_teams(%host_a: !row) {
  %map = omp.map.info var_ptr(%host_a : !row, !data) map_clauses(tofrom) capture(ByRef) -> !row
  omp.target map_entries(%map -> %a : !row) {
    cf.br ^next
  ^next:
    %n = arith.constant 8 : index
    omp.teams {
      // expected-warning@+1 {{the teams are not in the only block of the target region}}
      omp.workdistribute {
        fir.do_loop %i = %n to %n step %n unordered {
          fir.call @visit(%i) : (index) -> ()
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @newer_on_the_device(
// CHECK-NOT:   omp.teams
func.func @newer_on_the_device(%host_a: !int) {
  %map = omp.map.info var_ptr(%host_a : !int, i32) map_clauses(tofrom) capture(ByRef) -> !int
  omp.target map_entries(%map -> %a : !int) {
    %n = arith.constant 8 : index
    omp.teams {
      // expected-warning@+1 {{which may be newer on the device}}
      omp.workdistribute {
        %x = fir.load %a : !int
        fir.do_loop %i = %n to %n step %n unordered {
          fir.call @use(%x) : (i32) -> ()
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

func.func @caller_with_data_region(%a: !int) {
  %map = omp.map.info var_ptr(%a : !int, i32) map_clauses(tofrom) capture(ByRef) -> !int
  omp.target_data map_entries(%map : !int) {
    fir.call @newer_on_the_device(%a) : (!int) -> ()
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @host_writes_global(
// CHECK-NOT:   omp.teams
func.func @host_writes_global(%host_a: !int) {
  %map = omp.map.info var_ptr(%host_a : !int, i32) map_clauses(tofrom) capture(ByRef) -> !int
  omp.target map_entries(%map -> %a : !int) {
    %n = arith.constant 8 : index
    omp.teams {
      // expected-warning@+1 {{a statement outside the loops changes 'total'}}
      omp.workdistribute {
        %total = fir.address_of(@total) : !int
        fir.call @update(%total) : (!int) -> ()
        fir.do_loop %i = %n to %n step %n unordered {
          fir.call @visit(%i) : (index) -> ()
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}
