! STOP in device code ends the program as it does on the host, after what was printed before it.
! RUN: %for-gpu %s -o %t
! RUN: sh -c 'for how in 1 2 3 4 5; do flang-py-sim %t $how 2>&1; echo status $?; done' > %t.out
! RUN: FileCheck %s < %t.out && not grep finished %t.out
! CHECK-DAG: stopping
! CHECK-DAG: STOP: code 3
! CHECK: status 3
! CHECK: ERROR STOP: too hot
! CHECK: status 1
! CHECK: ERROR STOP: code 42
! CHECK: status 42
! CHECK: status 0
! CHECK: error in device code: the device's heap is too small
! CHECK: status 1
program stops
  implicit none
  character :: argument
  integer :: how, i
  call get_command_argument(1, argument)
  read (argument, *) how
  !$acc parallel loop gang vector
  do i = 1, 500
    if (i > 100) call finish(how, i)
  end do
  print *, 'finished'
contains
  subroutine finish(how, i)
    !$acc routine seq
    integer, value :: how, i
    integer, allocatable :: a(:)
    if (how == 1 .and. i == 200) then
      print *, 'stopping'
      stop 3
    end if
    if (how == 2) error stop 'too hot'
    if (how == 3) error stop 42
    if (how == 4) stop
    if (how == 5) then
      allocate(a(2_8**40))
      print *, a(:1)
    end if
  end subroutine
end program
