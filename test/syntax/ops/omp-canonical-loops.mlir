// RUN: %python %root/test/syntax/roundtrip.py %s

module {
  func.func @alone(%arg0: i32) {
    %cli = omp.new_cli
    %canonloop = omp.new_cli
    omp.canonical_loop(%canonloop) %iv : i32 in range(%arg0) {
      %0 = arith.addi %iv, %arg0 : i32
      omp.terminator
    } {note = "%1"}
    omp.unroll_heuristic(%canonloop) {note}
    return
  }
  func.func @tiled(%arg0: i32) {
    %canonloop = omp.new_cli
    %canonloop_d1 = omp.new_cli
    omp.canonical_loop(%canonloop) %iv : i32 in range(%arg0) {
      omp.canonical_loop(%canonloop_d1) %iv_d1 : i32 in range(%arg0) {
        omp.terminator
      }
      omp.terminator
    }
    %grid1 = omp.new_cli
    %grid2 = omp.new_cli
    %intratile1 = omp.new_cli
    %intratile2 = omp.new_cli
    omp.tile (%grid1, %grid2, %intratile1, %intratile2) <- (%canonloop, %canonloop_d1) sizes(%arg0, %arg0 : i32, i32)
    return
  }
  // The counter of scf.for takes the next number: the named ones take none.
  func.func @in_sequence(%arg0: i32) {
    %canonloop_s0 = omp.new_cli
    omp.canonical_loop(%canonloop_s0) %iv_s0 : i32 in range(%arg0) {
      omp.terminator
    }
    omp.tile  <- (%canonloop_s0) sizes(%arg0 : i32)
    omp.canonical_loop %iv_s1 : i32 in range(%arg0) {
      omp.canonical_loop %iv_s1_d1 : i32 in range(%arg0) {
        scf.for %arg1 = %iv_s1 to %iv_s1_d1 step %arg0  : i32 {
        }
        omp.terminator
      }
      omp.terminator
    }
    return
  }
  func.func @in_regions(%arg0: i32, %arg1: i1) {
    fir.if %arg1 {
      omp.canonical_loop %iv_s0_r0 : i32 in range(%arg0) {
        omp.terminator
      }
    } else {
      omp.parallel {
        omp.canonical_loop %iv_s0_r1_s0 : i32 in range(%arg0) {
          omp.terminator
        }
        omp.terminator
      }
    }
    omp.target {
      %c3_i32 = arith.constant 3 : i32
      omp.canonical_loop %iv : i32 in range(%c3_i32) {
        omp.terminator
      }
      omp.terminator
    }
    return
  }
  // Places are counted in the order of control flow, and the entry block has a name.
  func.func @in_blocks(%arg0: i32) {
    cf.br ^bb2
  ^bb1:  // pred: ^bb2
    omp.canonical_loop %iv_s1 : i32 in range(%arg0) {
      omp.terminator
    }
    return
  ^bb2:  // pred: ^bb0
    omp.canonical_loop %iv_s0 : i32 in range(%arg0) {
      cf.br ^bb1
    ^bb1:  // pred: ^body_entry
      omp.terminator
    }
    cf.br ^bb1
  }
}
