! The workers of a gang share its copy of a section, which is neither allocated nor freed by each.
! RUN: %like-serial %s %t
program section
  implicit none
  integer :: stage(0:7), found(8), i, j
  stage = 5
  !$acc parallel loop gang firstprivate(stage(0:4))
  do i = 1, 8
    !$acc loop worker
    do j = 1, 4
      stage(j) = i*j
    end do
    found(i) = stage(0) + stage(4)
  end do
  print *, found
end program
