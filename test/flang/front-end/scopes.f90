! Inside a construct, Flang 22 takes a name of a BLOCK, an ASSOCIATE or a SELECT TYPE for the
! variable of that name outside.
! RUN: %like-serial %s %t

module shapes
  type :: base
    integer :: t = 1
  end type
  type, extends(base) :: grid
    integer :: v(4)
  end type
  integer :: of_module = 9, other = 6
contains
  subroutine fill(obj, w)
    class(base) :: obj
    integer :: w(4), i
    !$acc data copyin(w)
    select type (obj)
    type is (grid)
      obj%v = w
      !$acc parallel loop copy(obj) copy(obj%v)
      do i = 1, 4
        obj%v(i) = obj%v(i) + i
      end do
    end select
    select type (obj)
    class is (grid)
      !$acc serial copy(obj)
      obj%t = obj%v(4)
      !$acc end serial
    end select
    !$acc end data
  end subroutine

  pure integer function twice(t)
    integer, intent(in) :: t
    twice = 2*t
  end function
end module

program scopes
  use shapes
  type(grid) :: g
  integer :: a(4), i, t, len, x, y
  t = 7; len = 8; x = 1; y = 2
  call fill(g, [1, 2, 3, 4])
  print *, 'select type', g

  !$acc data copy(a, t, len)
  !$acc parallel loop
  do i = 1, 4
    block
      integer :: t, len
      integer*4 of_module(2)
      character(len=3) :: word
      type pair
        integer :: t, x
      end type
      type(pair) :: both
      both%t = 1; both%x = 2
      t = i; word = 't'; len = len_trim(word); of_module = [(t, t = 1, 2)]
      if (t > 1) t = twice(t=t) + g%t
      a(i) = t + len + sum(of_module)
    end block
  end do
  associate (x => y, y => x)
    x = 20
    block
      use shapes, only: t => other
      y = t
    end block
  end associate
  !$acc end data
  print *, 'block and associate', a, t, len, x, y, of_module
end program
