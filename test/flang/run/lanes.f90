! What the lanes of a gang leave in its private array is there for all of the gang's later code.
! RUN: %like-serial %s %t

module routines
contains
  subroutine put(x, v)
    !$acc routine seq
    integer :: x
    integer, value :: v
    x = v
  end subroutine
  subroutine fill_and_spread(a, w)
    !$acc routine gang
    integer :: a(100), w(8), i, j
    !$acc loop vector
    do j = 1, 8
      w(j) = j
    end do
    !$acc loop gang
    do i = 1, 100
      a(i) = a(i) + sum(w)
    end do
  end subroutine
end module

program lanes
  use routines
  implicit none
  integer, target :: t(9)
  integer, pointer :: p(:)
  integer :: a(100), i, j, way
  do way = 1, 4
    !$acc parallel private(t, p)
    t = 0
    p => t
    !$acc loop vector
    do j = 1, 8
      if (way == 1) call put(t(j), j)
      if (way == 2) call external_put(t(j), 2*j)
      if (way == 3) p(j) = 3*j
      if (way == 4) then
        !$acc atomic
        t(1) = t(1) + j
      end if
    end do
    !$acc loop gang
    do i = 1, 100
      t(9) = i
      a(i) = sum(t) - i
    end do
    !$acc end parallel
    print *, minval(a), maxval(a)
  end do

  ! With no gang loop, the threads must not be the lanes either.
  !$acc parallel private(t, p)
  p => t
  !$acc loop vector
  do j = 1, 9
    p(j) = j
  end do
  !$acc loop vector
  do i = 1, 100
    a(i) = sum(t)
  end do
  !$acc end parallel
  print *, minval(a), maxval(a)

  !$acc parallel num_gangs(4) private(t)
  call fill_and_spread(a, t)
  !$acc end parallel
  print *, sum(a)
end program

subroutine external_put(x, v)
  !$acc routine seq
  integer :: x, v
  x = v
end subroutine
