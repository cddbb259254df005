! The lanes of a gang share a private array that they fill through pointers of their own.
! RUN: %like-serial %s %t
program pointers
  implicit none
  integer, target :: stage(0:41)
  integer, pointer :: p
  integer :: sums(5), i, j
  stage = 1
  !$acc parallel loop gang firstprivate(stage)
  do j = 1, 5
    !$acc loop vector private(p)
    do i = 1, 40
      p => stage(i)
      p = i*j
    end do
    sums(j) = sum(stage)
  end do
  print *, sums

  !$acc parallel loop gang private(stage)
  do j = 1, 5
    !$acc loop vector private(p)
    do i = 1, 40
      p => stage(i)
      p = i + j
    end do
    sums(j) = sum(stage(1:40))
  end do
  print *, sums
end program
