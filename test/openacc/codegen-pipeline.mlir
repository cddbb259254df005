// RUN: fir-opt-py --acc-codegen-pipeline %s | FileCheck %s --check-prefixes=CHECK,ANY
// RUN: fir-opt-py --pass-pipeline='builtin.module(acc-initialize-fir-analyses,acc-codegen-pipeline{device-type=nvidia})' %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,NVIDIA
// RUN: fir-opt-py --acc-codegen-pipeline=device-type=radeon --dump-pass-pipeline %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DUMP

// DUMP: acc-repair-frontend
// DUMP: acc-implicit-routine{{.*}}device-type=radeon
// DUMP: acc-implicit-data
// DUMP: acc-compute-lowering{{.*}}device-type=radeon

!row = !fir.ref<!fir.array<4xi32>>
// CHECK:      func.func private @fill({{.*}}acc.routine_info
func.func private @fill(!row, i32)

// CHECK:      func.func @kernel
// CHECK:      %[[N:.*]] = fir.load
// CHECK:      %[[MAP:.*]] = acc.map_info {{.*}}mapFlags(to,from,implicit)
// CHECK:      acc.kernel_environment dataOperands(%[[MAP]] :
// ANY-NOT:    acc.par_width
// NVIDIA:     acc.par_width
// CHECK:      acc.compute_region {{.*}}ins({{.*}} = %[[N]]
func.func @kernel(%a: !row, %gangs: i32) {
  %n = fir.alloca i32
  acc.parallel num_gangs({%gangs : i32} [#acc.device_type<nvidia>]) {
    %0 = fir.load %n : !fir.ref<i32>
    fir.call @fill(%a, %0) : (!row, i32) -> ()
    acc.yield
  }
  return
}
