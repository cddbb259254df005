! A right program, in which the lanes of each worker hand values to each other. It races if the
! compiler leaves out a worker's barrier, for one warp or for two.
! RUN: %like-serial %s %t
program lanes_exchange
  implicit none
  integer :: narrow(40, 6), wide(70, 6), row(70), i, j
  !$acc parallel loop gang worker num_workers(3) vector_length(32) private(row) copyout(narrow)
  do j = 1, 6
    !$acc loop vector
    do i = 1, 40
      row(i) = i*j
    end do
    !$acc loop vector
    do i = 1, 40
      narrow(i, j) = row(41 - i)
    end do
  end do
  !$acc parallel loop gang worker num_workers(3) vector_length(64) private(row) copyout(wide)
  do j = 1, 6
    !$acc loop vector
    do i = 1, 70
      row(i) = i + j
    end do
    !$acc loop vector
    do i = 1, 70
      wide(i, j) = row(71 - i)
    end do
  end do
  print *, narrow, wide
end program
