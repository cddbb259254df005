// RUN: fir-opt-py --acc-compute-lowering %s | fir-opt-py | FileCheck %s

// CHECK-LABEL: @launch
// CHECK-SAME: (%[[HOST:.*]]: memref<i32>, %[[N:.*]]: i32, %[[M:.*]]: index)
// CHECK-NEXT: %[[SIX:.*]] = arith.constant 6 : index
// CHECK-NEXT: %[[DEV:.*]] = acc.present
// CHECK-NEXT: acc.kernel_environment dataOperands(%[[DEV]] : memref<i32>) {
// CHECK-NEXT:   %[[X:.*]] = acc.par_width %[[SIX]] par_dim(#acc.par_dim<block_x>)
// CHECK-NEXT:   %[[CAST:.*]] = arith.index_cast %[[N]]
// CHECK-NEXT:   %[[Y:.*]] = acc.par_width %[[CAST]] par_dim(#acc.par_dim<block_y>)
// CHECK-NEXT:   acc.par_width %[[M]] par_dim(#acc.par_dim<block_z>)
// CHECK-NEXT:   acc.par_width %[[M]] par_dim(#acc.par_dim<thread_y>)
// CHECK-NEXT:   acc.par_width %[[SIX]] par_dim(#acc.par_dim<thread_x>)
// CHECK-NEXT:   acc.compute_region launch(%{{.*}} = %[[X]], %{{.*}} = %[[Y]], {{.*}}) ins(%[[IN:.*]] = %[[DEV]]) :
// CHECK-NEXT:     %[[OWN:.*]] = arith.constant 6 : i32
// CHECK-NEXT:     memref.store %[[OWN]], %[[IN]][]
// CHECK-NEXT:     acc.yield
// CHECK-NEXT:   } {{.*}}origin = "acc.parallel"{{.*}}team.tag
func.func @launch(%host: memref<i32>, %n: i32, %m: index) {
  %six = arith.constant 6 : i32
  %dev = acc.present varPtr(%host : memref<i32>) -> memref<i32>
  acc.parallel dataOperands(%dev : memref<i32>) num_gangs({%six : i32, %n : i32, %m : index})
      num_workers(%m : index) vector_length(%six : i32) {
    memref.store %six, %dev[] : memref<i32>
    acc.yield
  } attributes {team.tag}
  return
}

// CHECK-LABEL: @serial
// CHECK: acc.par_width par_dim(#acc.par_dim<sequential>)
// CHECK-NEXT: acc.compute_region launch(
// CHECK: origin = "acc.serial"
// CHECK: acc.par_width par_dim(#acc.par_dim<sequential>)
// CHECK-NEXT: acc.compute_region launch(
// CHECK: origin = "acc.kernels"
// CHECK-NOT: sequential
// CHECK: origin = "acc.kernels"
func.func @serial() {
  %one = arith.constant 1 : i64
  %cast = arith.index_cast %one : i64 to index
  %converted = fir.convert %one : (i64) -> i32
  acc.serial {
    acc.yield
  }
  acc.kernels num_gangs({%one : i64}) num_workers(%cast : index) vector_length(%converted : i32) {
    acc.terminator
  }
  acc.kernels num_gangs({%one : i64}) num_workers(%one : i64) {
    acc.terminator
  }
  return
}

// CHECK-LABEL: @branches
// CHECK: acc.compute_region ins(%[[C:.*]] = %{{.*}}) : (i1)
// CHECK-NEXT: scf.execute_region {
// CHECK-NEXT:   cf.cond_br %[[C]]
// CHECK-COUNT-2: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: acc.yield
func.func @branches(%c: i1) {
  acc.kernels {
    cf.cond_br %c, ^a, ^b
  ^a:
    acc.terminator
  ^b:
    acc.terminator
  }
  return
}

// CHECK-LABEL: @no_way_out
// CHECK: origin = "acc.parallel"
// CHECK: scf.execute_region
// CHECK: origin = "acc.serial"
func.func @no_way_out() {
  acc.parallel {
  }
  acc.serial {
    cf.br ^spin
  ^spin:
    cf.br ^spin
  }
  return
}

// CHECK-LABEL: @nested
// CHECK-COUNT-2: acc.compute_region {{.*}}ins(
// CHECK-NEXT: arith.constant 2.0
// CHECK: origin = "acc.serial"
// CHECK: origin = "acc.parallel"
func.func @nested(%a: memref<f32>) {
  %two = arith.constant 2.0 : f32
  acc.parallel {
    acc.serial {
      memref.store %two, %a[] : memref<f32>
      acc.yield
    }
    acc.yield
  }
  return
}

// The first size that a loop gives for a level counts, unless the construct has one.
// CHECK-LABEL: @sizes_from_loops
// CHECK-NOT: arith.constant 64 : index
// CHECK: acc.kernel_environment
// CHECK-NEXT: acc.par_width %c8 par_dim(#acc.par_dim<block_y>)
// CHECK-NEXT: acc.par_width %arg0 par_dim(#acc.par_dim<thread_y>)
// CHECK-NEXT: acc.par_width %c2 par_dim(#acc.par_dim<thread_x>)
// CHECK-NEXT: acc.compute_region
func.func @sizes_from_loops(%n: index) {
  %c2 = arith.constant 2 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  acc.kernels num_workers(%n : index) {
    acc.loop gang({num=%c8 : i32, dim=%c2 : i32}) worker(%c64 : i32) vector(%c2 : i32)
        control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } independent
    acc.loop vector(%c64 : i32) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } auto_
    acc.terminator
  }
  return
}

// The operands of a construct may be values that lowering a loop replaces.
// CHECK-LABEL: @in_a_host_loop
// CHECK: scf.for %[[I:.*]] = %c0
// CHECK-NEXT: acc.kernel_environment async(%[[I]] : index)
// CHECK-NEXT: acc.par_width %[[I]]
func.func @in_a_host_loop(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    acc.parallel async(%i : index) num_gangs({%i : index}) {
      acc.yield
    }
    acc.yield
  } seq
  return
}
