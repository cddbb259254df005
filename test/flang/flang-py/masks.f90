! Flang 22 would run these loops for every index.
! RUN: not flang-py -fopenacc -c %s -o %t.o 2> %t.log
! RUN: FileCheck %s < %t.log && grep -c error: %t.log | grep -x 2

subroutine masks(a, a_name_that_is_long_enough_to_make_the_preprocessor_wrap_the_line)
  integer :: a(20), a_name_that_is_long_enough_to_make_the_preprocessor_wrap_the_line, i, j
  do concurrent (i = 1:20, a(i) == 0)
    a(i) = a_name_that_is_long_enough_to_make_the_preprocessor_wrap_the_line + max(1, 2, 3)
  end do
  !$acc parallel loop
  do concurrent (integer :: i = 1:min(20, 30), j = 1:1)
    a(i) = 2
  end do
  !$acc parallel loop
  ! CHECK: masks.f90:[[# @LINE + 1]]:1: error: Flang 22 ignores the mask of a DO CONCURRENT
  do concurrent (i = 1:20, mod(i, 2) == 0)
    a(i) = 3
  end do
  !$acc kernels
  ! CHECK: masks.f90:[[# @LINE + 1]]:1: error: Flang 22 ignores the mask
  named: do concurrent (i = 1:20, &
      i == a_name_that_is_long_enough_to_make_the_preprocessor_wrap_the_line)
    a(i) = 4
  end do named
  !$acc end kernels
end subroutine
