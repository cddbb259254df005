! `gang(static:n)` deals chunks to the gangs in turn, also if `n` is not a constant.
! RUN: flang-py -fopenacc %s -o %t && env OMP_NUM_THREADS=2 %t | FileCheck %s

program chunks
  integer :: turn(7), grid(2, 3), n, mine, gangs
  n = 2 + command_argument_count(); gangs = 0; mine = 0
  !$acc parallel num_gangs(2) copy(gangs)
  !$acc atomic
  gangs = gangs + 1
  !$acc loop gang(static:n)
  do i = 7, 1, -1
    mine = mine + 1
    turn(i) = mine
  end do
  !$acc loop gang(static:n + 2) vector collapse(2)
  do j = 1, 3
    do i = 1, 2
      grid(i, j) = 10*mine + j
    end do
  end do
  !$acc end parallel
  ! CHECK: 3 4 3 2 1 2 1
  print '(*(i0, 1x))', turn
  ! CHECK: 41 41 42 42 33 33
  print '(*(i0, 1x))', grid
end program
