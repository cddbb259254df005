! A program that can tell how many gangs there are gets as many as it asks for.
! RUN: flang-py -fopenacc %s -o %t && env OMP_NUM_THREADS=3 %t | FileCheck %s
! RUN: flang-py -fopenacc -fno-openacc-threads %s -o %t && %t | FileCheck %s

program counted
  implicit none
  integer :: gangs, total, i, seen(8), visits
  gangs = 0; total = 0
  !$acc parallel num_gangs(100) reduction(+:gangs, total)
  gangs = gangs + 1
  !$acc loop gang
  do i = 1, 1000
    total = total + i
  end do
  !$acc end parallel
  ! CHECK: 100 500500
  print *, gangs, total

  visits = 10
  !$acc parallel loop gang(static:1) num_gangs(4) firstprivate(visits)
  do i = 1, 8
    visits = visits + 1
    seen(i) = visits
  end do
  ! CHECK: 11 11 11 11 12 12 12 12 10
  print *, seen, visits
end program
