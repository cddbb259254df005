! Variables of which Flang 22 cannot make a private copy.
! RUN: %like-serial %s %t

module kinds
  type :: list
    integer, allocatable :: v(:)
  end type
  type :: base
    integer :: n = 1
  end type
  type, extends(base) :: child
  end type
  type :: bill
    integer :: items, prices(0:1)
    type(base) :: inner
  end type
  type(list) :: of_module
contains
  subroutine of_arguments(word, thing, n, a, scratch, sums)
    character(*) :: word
    class(base) :: thing
    integer :: n, a(n), i
    integer, optional :: scratch(0:n), sums(n)
    !$acc parallel loop firstprivate(word, thing) private(scratch) reduction(+:sums)
    do i = 1, n
      a(i) = len_trim(word) + thing%n + merge(10, 0, same_type_as(thing, child()))
      if (present(scratch)) then
        scratch(0) = i
        a(i) = a(i) + scratch(0)
      end if
      if (present(sums)) sums(1) = sums(1) + i
    end do
    !$acc serial copy(word)
    word(1:1) = 'X'
    !$acc end serial
  end subroutine
end module

program privates
  use kinds
  character(5) :: word
  character(:), allocatable :: text
  type(list) :: items
  class(base), allocatable :: thing
  type(bill) :: total
  logical :: seen(0:4)
  integer :: a(4), b(2, 4), i, j, t, scratch(0:4), sums(4)

  !$acc parallel loop collapse(2) private(word, items, thing, text)
  do i = 1, 4
    do j = 1, 2
      word = repeat('a', i)
      text = word//'b'
      items%v = [i, j]
      thing = child(i)
      b(j, i) = len_trim(word) + sum(items%v) + thing%n + len(text)
    end do
  end do
  print *, 'private', b

  word = 'abc'; sums = 1
  call of_arguments(word, child(2), 4, a)
  print *, 'absent', a, word
  call of_arguments(word(1:2), base(3), 4, a, scratch, sums)
  print *, 'present', a, sums

  total = bill(1, 2, base(3)); seen = .false.; t = 100
  !$acc parallel loop reduction(+:total) reduction(.or.:seen) reduction(-:t) reduction(-:t)
  do i = 1, 40
    total%items = total%items + 1
    total%prices(0) = total%prices(0) + i
    total % inner % n = total%inner%n + 2
    seen(mod(i, 3)) = .true.
    t = t - i
  end do
  !$acc parallel reduction(max:total%items)
  !$acc loop gang reduction(max:total%items) private(t, t) private(t)
  do i = 1, 90
    t = i + total%prices(1)
    total%items = max(total%items, t)
  end do
  !$acc end parallel
  print *, 'reductions', total, seen
  call without_the_type
end program

subroutine without_the_type
  use kinds, only: of_module
  integer :: a(3), i
  !$acc parallel loop private(of_module)
  do i = 1, 3
    of_module%v = [i, i]
    a(i) = sum(of_module%v)
  end do
  print *, 'without the type', a
end subroutine
