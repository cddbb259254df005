! A compute construct inside another has gangs of its own.
! RUN: %like-serial %s %t

program nested
  integer :: a(10, 10), totals(10), i, j, total
  a = 0
  !$acc parallel loop gang private(total)
  do j = 1, 10
    total = 0
    !$acc parallel loop gang reduction(+:total)
    do i = 1, 10
      a(i, j) = a(i, j) + i*j
      total = total + a(i, j)
    end do
    totals(j) = total
  end do
  !$acc parallel loop vector
  do j = 1, 10
    !$acc parallel loop gang
    do i = 1, 10
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$acc kernels
  do j = 2, 10
    !$acc parallel loop gang
    do i = 1, 10
      a(i, j) = a(i, j) + a(i, j - 1)
    end do
  end do
  !$acc end kernels
  !$acc parallel
  !$acc kernels
  do i = 1, 10
    a(i, 1) = a(i, 1) + 5
  end do
  !$acc end kernels
  !$acc end parallel
  print *, a, totals
end program
