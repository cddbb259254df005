! Module variables with and without `declare`, and `declare` in a procedure.
! RUN: %for-gpu %s -o %t && flang-py-sim %t | FileCheck %s
module tables
  implicit none
  integer :: seed = 5, plain(2), calls = 0, linked(2)
  integer, allocatable :: old(:), new(:), unlisted(:)
  !$acc declare copyin(seed) create(old, new) link(linked)
contains
  integer function declared(i)
    !$acc routine seq
    integer, value :: i
    declared = seed + old(i)
  end function

  integer function undeclared(i)
    !$acc routine seq
    integer, value :: i
    calls = calls + 1
    undeclared = plain(i) + unlisted(i)
  end function

  integer function through_link(i)
    !$acc routine seq
    integer, value :: i
    through_link = linked(i)
  end function

  subroutine local(x)
    integer :: x(2), i
    integer, allocatable :: work(:)
    !$acc declare copy(x) create(work)
    allocate(work(2))
    !$acc parallel loop present(x, work)
    do i = 1, 2
      work(i) = 2*x(i)
    end do
    !$acc parallel loop present(x, work)
    do i = 1, 2
      x(i) = work(3 - i)
    end do
  end subroutine
end module

program declare
  use tables
  implicit none
  character(*), parameter :: row = '(a, *(1x, i0))'
  integer, allocatable :: spare(:)
  integer :: got(2), i

  seed = -1
  allocate(old(1))
  deallocate(old)
  old = [10, 20]
  allocate(new(2), source=[30, 40])
  !$acc update device(old, new)
  old = 0
  new = 0
  do i = 1, 2
    !$acc serial copy(got)
    got(i) = declared(2)
    !$acc end serial
    call move_alloc(old, spare)
    call move_alloc(new, old)
    call move_alloc(spare, new)
  end do
  ! CHECK: declared 25 45{{$}}
  print row, 'declared', got

  unlisted = [100, 200]
  do i = 1, 2
    plain = i
    !$acc serial copy(got)
    got(i) = undeclared(i)
    !$acc end serial
  end do
  ! CHECK-NEXT: undeclared 101 202 2{{$}}
  print row, 'undeclared', got, calls

  linked = [7, 8]
  !$acc parallel loop copyin(linked) copyout(got)
  do i = 1, 2
    got(i) = through_link(i)
  end do
  call local(got)
  call local(got(2:1:-1))
  ! CHECK-NEXT: local 28 32{{$}}
  print row, 'local', got
end program
