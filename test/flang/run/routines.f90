! RUN: %like-serial %s %t -O2
! RUN: %like-serial %s %t -g -fopenmp

module routines
  implicit none
contains
  subroutine bump(a, n)
    !$acc routine gang
    integer :: n, a(n), i, steps(3)
    !$acc loop vector
    do i = 1, 3
      steps(i) = i
    end do
    !$acc loop gang
    do i = 1, n
      a(i) = a(i) + sum(steps)
    end do
  end subroutine

  subroutine halve(a)
    !$acc routine gang
    integer :: a(:), i
    !$acc loop
    do i = 1, size(a)
      if (a(i) < 4) cycle
      a(i) = a(i)/2
    end do
  end subroutine

  subroutine forward(a, n)
    !$acc routine gang
    integer :: n, a(n)
    call bump(a, n)
  end subroutine

  subroutine add_up(a, total)
    !$acc routine gang
    integer :: a(:), total, i
    !$acc loop reduction(+:total)
    do i = 1, size(a)
      total = total + a(i)
    end do
  end subroutine

  integer function row_sum(row) result(total)
    !$acc routine vector
    integer :: row(:), i
    total = 0
    !$acc loop vector reduction(+:total)
    do i = 1, size(row)
      total = total + row(i)
    end do
  end function
end module

program main
  use routines
  implicit none
  integer, parameter :: n = 1000
  integer :: a(n, 4), sums(4), i, j, total
  a = reshape([(i, i = 1, 4*n)], [n, 4]); total = 0
  !$acc parallel
  call bump(a(:, 1), n)
  call halve(a(n:1:-1, 1))
  !$acc end parallel
  !$acc parallel num_gangs(9)
  call forward(a(:, 2), n)
  !$acc end parallel
  !$acc parallel reduction(+:total)
  call add_up(a(:, 2), total)
  !$acc end parallel
  !$acc serial
  call bump(a(:, 3), n)
  !$acc end serial
  !$acc kernels
  call bump(a(:, 3), n)
  !$acc end kernels

  ! Threads of the user's own are no gangs, and may launch theirs.
  !$omp parallel do private(i)
  do j = 1, 4
    call bump(a(:, j), n)
    !$acc parallel loop
    do i = 1, n
      a(i, j) = a(i, j) + j
    end do
  end do

  !$acc parallel loop gang
  do j = 1, 4
    sums(j) = row_sum(a(:, j))
  end do
  print *, sums, total
end program
