! Code outside the shared loops, and loops that depend on each other.
! RUN: %like-serial %s %t -O2

program gangs
  implicit none
  integer, parameter :: n = 5000
  integer :: a(n), b(n), bins(4), own(4), i, step, total, last
  a = [(mod(i, 13), i = 1, n)]

  !$acc parallel copy(total)
  do step = 1, 20
    total = 0
    !$acc loop gang reduction(+:total)
    do i = 1, n
      b(i) = a(n + 1 - i) + step
      total = total + a(i)
    end do
    !$acc loop
    do i = 1, n
      a(i) = mod(b(1 + mod(i, n)) + total, 17)
    end do
  end do
  !$acc end parallel
  call show

  ! Each of these would be a race on more than one gang.
  !$acc parallel
  a(1) = a(1) + 1
  !$acc loop gang
  do i = 2, n
    a(i) = a(i) + a(1)
  end do
  !$acc end parallel
  !$acc parallel private(last)
  last = 0
  !$acc loop reduction(+:last)
  do i = 1, n
    last = last + a(i)
  end do
  a(2) = last
  !$acc end parallel
  !$acc kernels loop independent
  do i = 1, n
    total = total + a(i)
  end do
  !$acc parallel loop auto num_gangs(4)
  do i = 2, n
    a(i) = mod(a(i) + a(i - 1), 1000)
  end do
  !$acc parallel
  print *, 'once'
  !$acc loop
  do i = 1, n
    b(i) = i
  end do
  !$acc end parallel
  call show

  ! Each gang counts for itself, and then adds its counts.
  bins = 0
  !$acc parallel private(own) copy(bins)
  own = 0
  !$acc loop gang
  do i = 1, n
    own(1 + mod(a(i), 4)) = own(1 + mod(a(i), 4)) + 1
  end do
  do step = 1, 4
    !$acc atomic
    bins(step) = bins(step) + own(step)
  end do
  !$acc end parallel
  print *, bins
contains
  subroutine show
    print *, total, sum(a), sum(b), a(:3)
  end subroutine
end program
