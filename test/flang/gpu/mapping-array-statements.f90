! Array statements of `kernels` that need a temporary, or all of a function's result.
! RUN: %like-serial %s %t
module statements_routines
  implicit none
contains
  pure function reversed(x) result(y)
    !$acc routine seq
    integer, intent(in) :: x(200)
    integer :: y(200)
    y = 2*x(200:1:-1)
  end function

  function counted(calls) result(y)
    !$acc routine seq
    integer :: calls, y(200)
    calls = calls + 1
    y = calls
  end function

  ! The size of the second temporary comes from a descriptor that a kernel reads.
  subroutine shift(p, n)
    integer, allocatable :: p(:)
    integer :: n
    !$acc kernels
    p(2:n) = p(1:n - 1) + 1
    p = p(n:1:-1)
    !$acc end kernels
  end subroutine
end module

program statements
  use statements_routines
  implicit none
  integer :: a(200), b(200), calls, i
  integer, allocatable :: c(:)
  a = [(i, i = 1, 200)]
  b = a
  c = a
  calls = 0
  !$acc kernels
  b = reversed(b) + a
  !$acc end kernels
  print *, sum(b*a)
  !$acc kernels
  b = counted(calls) + a
  !$acc end kernels
  print *, sum(b*a), calls
  call shift(c, 200)
  print *, sum(c*a)
end program
