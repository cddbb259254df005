! Inside `host_data` each form of variable gives the device's address.
! RUN: %for-gpu %s -o %t && flang-py-sim %t | FileCheck %s
program host_data
  implicit none
  integer :: fixed(4), missing(4)
  integer, allocatable :: owned(:)
  fixed = 1
  missing = 2
  owned = [10, 20, 30, 40]
  !$acc data copy(fixed, owned)
  !$acc host_data use_device(fixed, owned)
  call add(owned(3:4), fixed(1:2))
  !$acc end host_data
  call through_descriptor(fixed(1:4:3))
  !$acc host_data use_device(missing) if_present
  missing(1) = 3
  !$acc end host_data
  !$acc host_data use_device(fixed) if(missing(1) == 2)
  ! CHECK: 1 1 1 1 3 2 2 2{{$}}
  print '(*(i0, :, 1x))', fixed, missing
  !$acc end host_data
  !$acc end data
  ! CHECK-NEXT: 2 1 1 2 10 20 31 41{{$}}
  print '(*(i0, :, 1x))', fixed, owned
contains
  subroutine add(x, y)
    integer :: x(:), y(:), i
    !$acc parallel loop deviceptr(x, y)
    do i = 1, size(x)
      x(i) = x(i) + y(i)
    end do
  end subroutine

  subroutine through_descriptor(x, absent)
    integer :: x(:)
    integer, optional :: absent(:)
    !$acc host_data use_device(x, absent)
    if (.not. present(absent)) call add(x, x)
    !$acc end host_data
  end subroutine
end program
