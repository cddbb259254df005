// RUN: fir-opt-py --cuf-compute-shared-memory --verify-diagnostics %s -o %t
// RUN: FileCheck %s < %t
// A second run changes nothing, and what it reads includes `fir.global external`.
// RUN: fir-opt-py --cuf-compute-shared-memory --remarks-filter=. %t -o %t.again 2>&1 \
// RUN:   | FileCheck %s --check-prefix=AGAIN
// RUN: diff %t %t.again
// RUN: fir-opt-py --cuf-compute-shared-memory --remarks-filter=. %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// AGAIN:  remark: its shared variables have their offsets already
// REMARK: remark: 'tile' takes 32 static bytes
// REMARK: remark: 'rows' is in dynamic shared memory

!floats = !fir.array<?xf32>
!pair = !fir.type<pair{a:f64,b:i16}>
module attributes {dlti.dl_spec = #dlti.dl_spec<f64 = dense<64> : vector<2xi64>>, gpu.container_module} {
  gpu.module @cuda_device_mod {
    // CHECK-LABEL: @fixed
    // CHECK: cuf.shared_memory[%c0{{.*}}] !fir.array<8xi32> align 4 {bindc_name = "tile", isStatic
    // CHECK: cuf.shared_memory[%c0{{.*}}] !fir.array<8xi32> align 4 {bindc_name = "tile", isStatic
    // CHECK: cuf.shared_memory[%c0{{.*}}] f64 align 16 {bindc_name = "tile_0", isStatic
    // CHECK: cuf.shared_memory[%c0{{.*}} align 8 {bindc_name = "unnamed", isStatic
    gpu.func @fixed(%c: i1) kernel {
      %0 = cuf.shared_memory !fir.array<8xi32> {bindc_name = "tile", uniq_name = "_QFaEtile"} -> !fir.ref<!fir.array<8xi32>>
      fir.if %c {
        %1 = cuf.shared_memory !fir.array<8xi32> {bindc_name = "tile", uniq_name = "_QFaEtile"} -> !fir.ref<!fir.array<8xi32>>
        %2 = cuf.shared_memory f64 align 16 {bindc_name = "tile", uniq_name = "_QFbEtile"} -> !fir.ref<f64>
      }
      %3 = cuf.shared_memory !pair -> !fir.ref<!pair>
      gpu.return
    }

    // CHECK-LABEL: @in_a_row
    // CHECK:      %[[ROW:.*]] = arith.constant 12 : index
    // CHECK-NEXT: %[[END:.*]] = arith.muli %[[ROW]], %arg0
    // CHECK-NEXT: cuf.shared_memory[%c0
    // CHECK-NEXT: %[[OFFSET:.*]] = fir.convert %[[END]]
    // CHECK:      %[[LATER:.*]] = arith.addi %[[END]]
    // CHECK-NEXT: cuf.shared_memory[%[[OFFSET]] : i32] !fir.array<?x!fir.logical<4>>
    // CHECK-NEXT: fir.convert %[[LATER]]
    gpu.func @in_a_row(%n: index) kernel {
      %0 = cuf.shared_memory !fir.array<3x?xf32>, %n : index {bindc_name = "rows"} -> !fir.ref<!fir.array<3x?xf32>>
      %1 = cuf.shared_memory !fir.array<?x!fir.logical<4>>, %n : index -> !fir.ref<!fir.array<?x!fir.logical<4>>>
      // expected-warning@+1 {{'wide' is misaligned unless the shared arrays before it take a multiple of 8 bytes}}
      %2 = cuf.shared_memory !fir.array<?xf64>, %n : index {bindc_name = "wide"} -> !fir.ref<!fir.array<?xf64>>
      gpu.return
    }

    // CHECK-LABEL: @assumed_size
    // CHECK-COUNT-3: cuf.shared_memory[%c0
    gpu.func @assumed_size(%n: index) kernel {
      %star = fir.assumed_size_extent : index
      %0 = cuf.shared_memory !floats, %star : index -> !fir.ref<!floats>
      %1 = cuf.shared_memory !floats, %star : index -> !fir.ref<!floats>
      %2 = cuf.shared_memory !floats, %n : index -> !fir.ref<!floats>
      gpu.return
    }

    // CHECK-LABEL: @scopes
    // CHECK:      cuf.shared_memory[%c0{{.*}} isStatic
    // CHECK:      %[[OUTER:.*]] = arith.muli
    // CHECK:      fir.if
    // CHECK-NEXT:   fir.convert %[[OUTER]]
    // CHECK:      }
    // CHECK-NEXT: fir.convert %[[OUTER]]
    gpu.func @scopes(%n: index, %c: i1) kernel {
      %flag = cuf.shared_memory i8 {bindc_name = "flag"} -> !fir.ref<i8>
      %0 = cuf.shared_memory !floats, %n : index -> !fir.ref<!floats>
      fir.if %c {
        %1 = cuf.shared_memory !floats, %n : index -> !fir.ref<!floats>
      }
      %2 = cuf.shared_memory !floats, %n : index -> !fir.ref<!floats>
      gpu.return
    }

    // CHECK-LABEL: @has_global
    // CHECK: cuf.shared_memory[%c0
    gpu.func @has_global(%n: index) kernel {
      %0 = cuf.shared_memory !floats, %n : index -> !fir.ref<!floats>
      gpu.return
    }
    fir.global @has_global__shared_mem__ : !fir.array<0xi8>

    gpu.func @none() kernel { gpu.return }
  }
}

// CHECK:      fir.global internal @fixed__shared_mem__tile(dense<0> : vector<32xi8>) {alignment = 4
// CHECK-NEXT: fir.global internal @fixed__shared_mem__tile_0(dense<0> : vector<8xi8>) {alignment = 16
// CHECK-NEXT: fir.global internal @fixed__shared_mem__unnamed(dense<0> : vector<16xi8>)
// CHECK-NEXT: fir.global external @in_a_row__shared_mem__ {alignment = 8{{.*}} : !fir.array<0xi8>
// CHECK-NEXT: fir.global external @assumed_size__shared_mem__ {alignment = 4
// CHECK-NEXT: fir.global internal @scopes__shared_mem__flag
// CHECK-NEXT: fir.global external @scopes__shared_mem__
// CHECK-NOT:  fir.global
