! Device routines with each kind of result and argument, and with dynamic types.
! RUN: %like-serial %s %t
module shapes
  implicit none
  type base
    integer :: i = 1
  contains
    procedure :: measure => measure_base
  end type
  type, extends(base) :: child
    real :: r = 2
  contains
    procedure :: measure => measure_child
  end type
  type, bind(c) :: point
    real :: x, y
    integer :: tag
  end type
contains
  integer function measure_base(x)
    !$acc routine seq
    class(base) :: x
    measure_base = x%i
  end function

  integer function measure_child(x)
    !$acc routine seq
    class(child) :: x
    measure_child = x%i + int(x%r)
  end function

  subroutine describe(x)
    !$acc routine seq
    class(base) :: x
    select type (x)
    type is (child)
      print *, 'child', x%measure(), x
    class default
      print *, 'base', x%measure()
    end select
  end subroutine

  recursive integer function fibonacci(n) result(f)
    !$acc routine seq
    integer, value :: n
    f = n
    if (n > 1) f = fibonacci(n - 1) + fibonacci(n - 2)
  end function

  function ramp(n)
    !$acc routine seq
    integer :: n, i
    real, allocatable :: ramp(:)
    ramp = [(i, i = 1, n)]
  end function

  type(point) function mirrored(p) bind(c)
    !$acc routine seq
    type(point), value :: p
    mirrored = point(p%y, p%x, -p%tag)
  end function

  function labelled(z, prefix)
    !$acc routine seq
    complex, value :: z
    character(*), optional :: prefix
    character(6) :: labelled
    labelled = merge('upper', 'lower', z%im > 0)
    if (present(prefix)) labelled = prefix//labelled
  end function

  integer function through_pointer(a, b)
    !$acc routine seq
    integer, target :: a, b
    a = 1
    b = 2
    through_pointer = a
  end function
end module

program procedures
  use shapes
  implicit none
  type(child) :: c
  type(base) :: b
  integer, target :: t
  integer :: k, bits(4)
  k = 5
  bits = [1, 3, 3, 7]
  !$acc serial copy(t)
  call describe(c)
  call describe(b)
  print *, fibonacci(2*k), ramp(k), mirrored(point(1, k, 3)), through_pointer(t, t)
  print *, labelled(cmplx(1, k)), labelled(cmplx(1, -k), '>'), ishft(1_16, 20*k)/k
  print *, iany(bits), iall(bits), iparity(bits, bits < 7), parity(bits > 1)
  !$acc end serial
end program
