! -fopenmp-simd leaves OpenACC its threads, and gives the source's OpenMP none.
! RUN: flang-py -fopenacc -fopenmp-simd -S -emit-llvm %s -o %t.ll 2>&1 | not grep .
! RUN: FileCheck %s < %t.ll

! CHECK-LABEL: define void @with_openmp_(
! CHECK-NOT: __kmpc_fork_call
! CHECK-LABEL: define void @with_openacc_(
! CHECK: __kmpc_fork_call
subroutine with_openmp(a)
  real :: a(1000)
  !$omp parallel do simd
  do i = 1, 1000
    a(i) = i
  end do
end subroutine

subroutine with_openacc(a)
  real :: a(1000)
  !$acc parallel loop
  do i = 1, 1000
    a(i) = i
  end do
end subroutine
