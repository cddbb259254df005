! Which gang gets which iteration, where a program can tell.
! RUN: flang-py -fopenacc %s -o %t && env OMP_NUM_THREADS=3 %t | FileCheck %s

program schedules
  implicit none
  integer :: i, j, gangs, visits, nested, me, owner(10)
  gangs = 0; visits = 0; nested = 0
  ! Both gangs of dimension 1 run each iteration of a loop over dimension 2.
  !$acc parallel num_gangs(2, 3) copy(gangs, visits, nested)
  !$acc atomic
  gangs = gangs + 1
  !$acc loop gang(dim:2)
  do i = 1, 6
    !$acc atomic
    visits = visits + 1
    !$acc loop gang(dim:1)
    do j = 1, 5
      !$acc atomic
      nested = nested + 1
    end do
  end do
  !$acc end parallel
  ! CHECK: 6 12 30
  print *, gangs, visits, nested

  ! Chunks go round the gangs also in a loop with a jump, and with a step in parentheses.
  me = 0; owner = 0
  !$acc parallel num_gangs(2) firstprivate(me)
  !$acc loop gang(static:3)
  do i = 10, 1, (-1)
    me = me + 1
    if (i == 5) then
      continue
      cycle
    end if
    owner(i) = me
  end do
  !$acc end parallel
  ! CHECK: 4 6 5 4 0 2 1 3 2 1
  print *, owner
end program
