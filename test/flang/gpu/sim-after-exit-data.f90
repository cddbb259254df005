! The runtime keeps the memory of `a` for reuse, but the simulator knows that it is no longer a's.
! RUN: %for-gpu -g %s -o %t && not flang-py-sim %t 2>&1 | FileCheck %s
program after_exit_data
  type holder
    integer, pointer :: p(:)
  end type
  type(holder) :: h
  integer, target :: a(10)
  integer :: i
  h%p => a
  !$acc enter data copyin(h, a)
  !$acc enter data attach(h%p)
  !$acc exit data delete(a)
  !$acc parallel loop present(h)
  do i = 1, 10
    ! CHECK: sim-after-exit-data.f90:[[# @LINE + 1]]: error: use after free: the kernel writes 'a'
    h%p(i) = i
  end do
end program
