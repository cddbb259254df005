! A loop of launches inside `data` allocates nothing, and moves only its reduction's result.
! RUN: %for-gpu %s -o %t
! RUN: flang-py-sim --report %t 2>&1 | FileCheck %s
! CHECK-DAG: allocations 2 8008{{$}}
! CHECK-DAG: copies to device 101 8800{{$}}
! CHECK-DAG: copies to host 101 8800{{$}}
program traffic
  implicit none
  real(8), allocatable :: a(:)
  real(8) :: total
  integer :: step, i
  allocate(a(1000), source=0d0)
  !$acc data copy(a)
  do step = 1, 100
    total = 0
    !$acc parallel loop reduction(+:total)
    do i = 1, size(a)
      a(i) = a(i) + step
      total = total + a(i)
    end do
  end do
  !$acc end data
  print *, total
end program
