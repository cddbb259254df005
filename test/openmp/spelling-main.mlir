// RUN: fir-opt-py --omp-frontend-pipeline=do-concurrent-to-openmp=host --lower-workshare \
// RUN:   --lower-workdistribute --lower-nontemporal %s | FileCheck %s
// RUN: fir-opt-py --omp-simd-only %s | FileCheck %s --check-prefix=SIMD

// The passes take LLVM main's spelling, and the result is printed in it.

!int = !fir.ref<i32>
!heap = !fir.box<!fir.heap<i32>>

module attributes {omp.is_target_device = true} {
  // CHECK: fir.global @grid
  fir.global @grid {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = enter, automap = true>} : !heap
  omp.private {type = firstprivate} @own : i32 copy {
  ^bb0(%from: !int, %to: !int):
    omp.yield(%to : !int)
  }
  // CHECK-NOT: @on_host
  func.func private @on_host()
  // CHECK: @visit(index) {{.*}}device_type = nohost
  func.func private @visit(index)

  // CHECK-LABEL: func @front_end(
  // CHECK:       omp.map.info {{.*}} var_ptr_ptr(%{{.*}}, i32)
  // CHECK:       omp.target_enter_data
  // CHECK:       omp.target kernel_type(generic) {{.*}} [map_idx=0]
  // CHECK:       omp.distribute {
  // CHECK:       omp.parallel {
  // CHECK-NEXT:  omp.wsloop {
  func.func @front_end(%x: !int, %n: index) {
    %grid = fir.address_of(@grid) : !fir.ref<!heap>
    %memory = fir.allocmem i32
    %box = fir.embox %memory : (!fir.heap<i32>) -> !heap
    fir.store %box to %grid : !fir.ref<!heap>
    omp.target kernel_type(generic) private(@own %x -> %y : !int) {
      %one = arith.constant 1 : index
      omp.teams {
        omp.loop {
          omp.loop_nest (%i) : index = (%one) to (%one) step (%one) {
            fir.call @visit(%i) : (index) -> ()
            omp.yield
          }
        }
        omp.terminator
      } {omp.combined}
      omp.terminator
    } {omp.combined}
    fir.do_concurrent {
      fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) {
      }
    }
    return
  }

  // The parallel region now holds two constructs, so it is no longer a combined one.
  // CHECK-LABEL: func @lowering(
  // CHECK:       omp.target_data
  // CHECK:       omp.target kernel_type(spmd)
  // CHECK:       omp.single nowait {
  // CHECK:       omp.barrier
  // CHECK-NEXT:  omp.terminator
  // CHECK-NEXT:  }{{$}}
  // CHECK:       fir.load %arg0 {{.*}}nontemporal
  // SIMD-LABEL:  func @lowering(
  // SIMD-NOT:    omp.
  // SIMD:        fir.do_loop
  // SIMD-NEXT:   fir.call @visit
  // SIMD:        omp.simd
  func.func @lowering(%x: !int, %n: index) {
    %map = omp.map.info var_ptr(%x : !int, i32) map_clauses(to) capture(ByRef) name("x") -> !int
    omp.target kernel_type(generic) map_entries(%map -> %y : !int) {
      %one = arith.constant 1 : index
      omp.teams {
        omp.workdistribute {
          fir.do_loop %i = %one to %one step %one unordered {
            fir.call @visit(%i) : (index) -> ()
          }
          omp.terminator
        }
        omp.terminator
      } {omp.combined}
      omp.terminator
    } {omp.combined}
    omp.parallel {
      omp.workshare {
        fir.call @visit(%n) : (index) -> ()
        omp.terminator
      }
      omp.terminator
    } {omp.combined}
    omp.simd nontemporal(%x : !int) {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        %0 = fir.load %x : !int
        fir.store %0 to %x : !int
        omp.yield
      }
    }
    return
  }
}
