! Scalars that must not be firstprivate, and strings of unknown length.
! RUN: %like-serial %s %t -O2 2>&1 | count 0

program implicit_clauses
  implicit none
  integer :: first, second, other, i, total, named, bits, row(3), inside
  real :: number
  character(5) :: word
  common /pair/ first, second
  equivalence (number, bits), (inside, row(2))
  first = 0; second = 0; total = -1; named = 0; word = 'abcde'

  !$acc data copy(/pair/)
  !$acc serial
  first = 1; second = 2
  !$acc end serial
  !$acc end data
  print *, first, second

  !$acc serial copyout(other)
  number = 1.0
  other = bits
  !$acc end serial
  print *, other

  associate (alias => named)
    !$acc serial copyout(other)
    alias = 4
    other = named
    !$acc end serial
  end associate
  print *, other

  row = 0
  !$acc data copy(row)
  !$acc serial
  inside = 2
  !$acc end serial
  !$acc end data
  associate (element => row(3))
    !$acc serial
    element = 3
    !$acc end serial
  end associate
  print *, row

  !$acc parallel
  total = 0
  !$acc loop gang reduction(+:total)
  do i = 1, 100
    total = total + i
  end do
  !$acc end parallel
  print *, total

  call declared(.false.)
  call shout(word)
  print *, word
contains
  subroutine shout(text, absent)
    character(*) :: text
    character(*), optional :: absent
    integer :: i
    !$acc parallel loop
    do i = 1, len(text)
      text(i:i) = achar(iachar(text(i:i)) - 32)
      if (present(absent)) text(i:i) = absent
    end do
  end subroutine
end program

subroutine declared(fails)
  logical :: fails
  integer :: made, resident, result
  !$acc declare create(made) device_resident(resident)
  !$acc serial
  made = 5; resident = 6
  !$acc end serial
  if (fails) stop 1
  call inner
  !$acc serial copyout(result)
  result = 10*made + resident
  !$acc end serial
  print *, result
contains
  subroutine inner
    !$acc serial
    made = made + 1
    !$acc end serial
  end subroutine
end subroutine
