! A kernel sees the dynamic type of a value that the host has made.
! RUN: %like-serial %s %t
module shapes
  implicit none
  type base
    integer :: i = 3
  contains
    procedure :: cells => cells_of_base
    procedure :: of_scalar
  end type
  type, extends(base) :: child
    integer :: r = 2
  contains
    procedure :: cells => cells_of_child
  end type
  type, extends(child) :: grandchild
  end type
  type holder
    class(base), allocatable :: inner
  end type
  class(base), allocatable :: global
contains
  pure integer function cells_of_base(x)
    class(base), intent(in) :: x
    cells_of_base = x%i
  end function

  pure integer function cells_of_child(x)
    class(child), intent(in) :: x
    cells_of_child = x%i + x%r
  end function

  integer function code_of(x)
    !$acc routine seq
    class(*), intent(in) :: x
    select type (x)
    type is (integer)
      code_of = x
    type is (real)
      code_of = 20
    type is (child)
      code_of = 30 + x%r
    class is (child)
      code_of = 40 + x%r
    class is (base)
      code_of = 50 + x%i
    class default
      code_of = 60
    end select
  end function

  subroutine of_scalar(x)
    class(base), intent(in) :: x
    integer :: i, s(2)
    !$acc parallel loop
    do i = 1, x%cells()
      if (i == 1) s(1) = x%cells()
      if (i == 2) s(2) = code_of(x)
    end do
    print *, 'scalar', s
  end subroutine

  subroutine of_array(x)
    class(base), intent(in) :: x(:)
    integer :: i, s(size(x))
    !$acc parallel loop
    do i = 1, size(x)
      s(i) = 100 * x(i)%cells() + code_of(x(i))
    end do
    print *, 'array', s
  end subroutine

  subroutine of_anything(x)
    class(*), intent(in) :: x
    integer :: s
    !$acc serial copyout(s)
    s = code_of(x)
    !$acc end serial
    print *, 'anything', s
  end subroutine

  subroutine of_pointer(x)
    class(base), pointer :: x
    integer :: s
    !$acc serial copyout(s)
    s = 0
    if (associated(x)) s = x%cells()
    !$acc end serial
    print *, 'pointer', s
  end subroutine

  subroutine of_component(h)
    type(holder) :: h
    integer :: s
    !$acc serial copyin(h, h%inner) copyout(s)
    s = 100 * h%inner%cells() + code_of(h%inner)
    !$acc end serial
    print *, 'component', s
  end subroutine

  subroutine of_global
    integer :: s
    !$acc serial copyout(s)
    s = 100 * global%cells() + code_of(global)
    !$acc end serial
    print *, 'global', s
  end subroutine
end module

program dynamic_types
  use shapes
  implicit none
  type(base) :: b
  type(child), target :: c
  type(grandchild) :: g
  type(child) :: many(5)
  type(holder) :: h
  class(base), pointer :: p
  integer :: i

  call of_scalar(b)
  call of_scalar(c)
  call g%of_scalar
  many%r = [(i, i = 1, 5)]
  call of_array(many)
  call of_array(many(::2))
  call of_anything(7)
  call of_anything(7.0)
  call of_anything(.true.)
  call of_anything(b)
  call of_anything(g)
  nullify(p)
  call of_pointer(p)
  p => c
  call of_pointer(p)
  h%inner = g
  call of_component(h)
  global = c
  call of_global
  global = b
  call of_global
end program
