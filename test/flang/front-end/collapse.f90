! Flang 22 drops or repeats what is between the loops of a `collapse` or a `tile`.
! RUN: %like-serial %s %t

program nests
  implicit none
  integer, parameter :: two = 2
  integer :: a(4, 3), b(3), cube(2, 4, 3), i, j, k, cells
  a = 0; b = 0; cube = 0; cells = 0

  !$acc parallel loop collapse(2)
  do j = 1, 3
    do i = 1, 4
      a(i, j) = a(i, j) + 1
    end do
    b(j) = b(j) + j
  end do
  print *, 'code after', a, b

  !$acc parallel loop tile(2, 2)
  do j = 1, 3
    do i = 1, 4; a(i, j) = a(i, j) + 1; end do
    do i = 1, 2; a(i, j) = a(i, j) + 1; end do
  end do
  print *, 'a second loop', a

  !$acc parallel loop collapse(2)
  do j = 1, 3
    !dir$ ivdep
    do i = 1, 4
      a(i, j) = a(i, j) + 1
    end do
  end do
  print *, 'a hint', a

  !$acc parallel loop collapse(force:2) reduction(+:cells)
  do j = 1, 7
    do i = 1, 5
      cells = cells + 1
    end do
  end do
  !$acc parallel loop collapse(force:3) private(cells)
  do k = 1, 3
    do j = 1, 4
      cells = j*k
      do i = 1, 2
        cube(i, j, k) = cube(i, j, k) + cells
      end do
    end do
  end do
  print *, 'force', cube

  !$acc kernels loop collapse(two) independent
  do 20 j = 1, 3
    do 10 i = 1, 4
      a(i, j) = a(i, j) + 1
10  continue
    b(j) = b(j) + 1
20 continue
  print *, 'a named count', a, b

  !$acc parallel loop collapse(2)
  do j = 1, 3
    do i = 1, j
      a(i, j) = a(i, j) + 1
    end do
  end do
  print *, 'a triangle', a
end program
