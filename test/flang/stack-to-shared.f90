! Flang's device code in the LLVM dialect: only what the parallel region uses leaves the stack.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: flang -fc1 -fopenmp -fopenmp-is-target-device -triple nvptx64-nvidia-cuda -emit-llvm \
! RUN:   -save-temps=cwd %s -o device.ll
! RUN: fir-opt-py stack-to-shared-llvmir.mlir --omp-stack-to-shared | FileCheck %s

! CHECK-LABEL: llvm.func @spread_
! CHECK-DAG: %[[FACTOR:.+]] = omp.alloc_shared_mem {{.*}}f32
! CHECK-DAG: llvm.alloca {{.*}}bindc_name = "alone"
! CHECK: omp.parallel
! CHECK: llvm.load %[[FACTOR]]
! CHECK: omp.free_shared_mem {{.*}}%[[FACTOR]]
! CHECK-NEXT: llvm.return
subroutine spread(a)
  !$omp declare target
  real :: a(100), factor, alone
  alone = a(1)
  factor = 2*alone
  !$omp parallel do
  do i = 1, 100
    a(i) = factor
  end do
end subroutine
