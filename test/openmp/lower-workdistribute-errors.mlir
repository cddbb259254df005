// RUN: fir-opt-py --lower-workdistribute --split-input-file --verify-diagnostics %s

func.func @blocks() {
  omp.teams {
    // expected-error@+1 {{workdistribute with multiple blocks}}
    omp.workdistribute {
      cf.br ^next
    ^next:
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @blocks_of_teams() {
  omp.teams {
    cf.br ^next
  ^next:
    // expected-error@+1 {{teams with multiple blocks}}
    omp.workdistribute {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @two() {
  omp.teams {
    // expected-error@+1 {{teams has multiple workdistribute ops.}}
    omp.workdistribute {
      omp.terminator
    }
    omp.workdistribute {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

func.func @other_construct() {
  omp.teams {
    // expected-error@+1 {{teams has omp ops other than workdistribute}}
    omp.workdistribute {
      omp.terminator
    }
    omp.parallel {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

omp.private {type = private} @own : i32
func.func @privatizer(%a: !fir.ref<i32>) {
  omp.teams private(@own %a -> %0 : !fir.ref<i32>) {
    // expected-error@+1 {{teams with a privatizer cannot be split for workdistribute}}
    omp.workdistribute {
      omp.terminator
    }
    omp.terminator
  }
  return
}
