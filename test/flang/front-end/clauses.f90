! Valid directives that Flang 22 refuses, or crashes on.
! RUN: %like-serial %s %t

module helpers
  interface
    !$acc routine(outside) seq
    subroutine outside(a)
      integer :: a(3)
      !$acc declare present(a)
    end subroutine
  end interface
contains
  !$acc routine
  subroutine inside(a)
    integer :: a(3)
    !$acc cache(a)
    a(1) = a(1) + 1
  end subroutine
end module

program clauses
  use helpers
  type signal
    integer :: level(4)
  end type
  type(signal) :: raw
  integer :: even(3), odd(3), line(5), i
  common /store/ even, odd
  raw%level = [1, 2, 3, 4]; line = 0

  !$acc enter data create(/store/)
  !$acc parallel loop no_create(/store/) gang device_type(nvidia) seq
  do i = 1, 3
    !$acc cache(raw%level(i:i+1))
    even(i) = raw%level(i) + raw%level(i + 1)
  end do
  !$acc serial
  call inside(even)
  call outside(even)
  !$acc end serial
  !$acc update self(even)
  !$acc exit data delete(/store/)
  print *, even

  !$acc data copyin(readonly : raw%level(1:3))
  !$acc parallel loop default(none) copy(line(2:4))
  fill: do i = 2, 4
    line(i) = i + &
      raw%level(i - 1)
  end do fill
  !$acc end data
  print *, line

  !$acc parallel loop gang vector gang copy(line(1:5:2))
  do i = 1, 9
    !$acc atomic
    line(1) = line(1) - i + 2*i*i
    !$acc atomic capture
    line(3) = -1 * line(3)
    last = line(3)
    !$acc end atomic
    !$acc atomic
    line(5) = line(5) * 1
    !$acc cache(line(:))
  end do
  print *, line
end program

subroutine outside(a)
  integer :: a(3)
  !$acc routine seq
  a(2) = -a(2)
end subroutine
