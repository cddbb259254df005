! A `collapse` or a `tile` for another device must not join loops that depend on each other here.
! RUN: %like-serial %s %t

program nests
  integer :: b(300, 301), i, j
  b = 1
  !$acc parallel loop device_type(radeon) collapse(2)
  do j = 1, 301
    do i = 2, 300
      b(i, j) = b(i - 1, j) + 1
    end do
  end do
  !$acc parallel loop device_type(radeon) tile(4, 4) device_type(*) gang
  do j = 1, 301
    do i = 2, 300
      b(i, j) = mod(b(i - 1, j) + b(i, j), 7)
    end do
  end do
  !$acc parallel loop collapse(2) device_type(host) collapse(1)
  do j = 1, 301
    do i = 2, 300
      b(i, j) = mod(b(i - 1, j) + b(i, j), 11)
    end do
  end do
  print *, sum(b, 2)
end program
