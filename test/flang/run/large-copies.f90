! Copies that are too large for a thread's stack.
! RUN: flang-py -fopenacc %s -o %t && env OMP_NUM_THREADS=3 OMP_STACKSIZE=512k %t | FileCheck %s

module tables
  integer, parameter :: n = 1100000
  integer(8) :: h(n), work(n)
contains
  subroutine orphan(a)
    !$acc routine gang
    integer(8) :: a(4)
    !$acc loop gang private(work)
    do i = 1, 4
      work = i
      a(i) = a(i) + sum(work)
    end do
  end subroutine
end module

program large
  use tables
  integer(8) :: a(4)
  h = 0
  !$acc parallel loop reduction(+:h)
  do i = 1, 2*n
    h(mod(i, n) + 1) = h(mod(i, n) + 1) + 1
  end do
  !$acc kernels loop independent private(work)
  do i = 1, 4
    work = h
    a(i) = sum(work)
  end do
  !$acc serial firstprivate(h)
  h = h + 1
  a(1) = sum(h)
  !$acc end serial
  !$acc parallel
  call orphan(a)
  !$acc end parallel
  ! CHECK: 4 4 5 6
  print *, a/n
end program
