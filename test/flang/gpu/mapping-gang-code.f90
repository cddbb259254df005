! Code that each gang runs outside its shared loops.
! RUN: %like-serial %s %t
module gang_code_m
  implicit none
  integer :: kept(100)
contains
  subroutine fill(values, factor)
    !$acc routine gang
    integer :: values(:), factor, i
    !$acc loop gang
    do i = 1, 100
      values(i) = factor*i
    end do
  end subroutine

  subroutine fill_twice(values)
    !$acc routine gang
    integer :: values(:)
    call fill(values, 2)
  end subroutine
end module

program gang_code
  use gang_code_m
  implicit none
  integer :: counts(0:7), stage(0:7), found(100), grid(64, 4), pivot, i, j

  ! The first thread sets up both copies, and the lanes then fill the second.
  counts = 1
  stage = 2
  !$acc parallel firstprivate(counts, stage)
  counts(1:4) = 3*counts(0)
  !$acc loop vector
  do j = 1, 4
    !$acc atomic
    counts(j) = counts(j) + j
  end do
  !$acc loop vector
  do j = 1, 4
    associate (one => stage(j))
      one = j + counts(0)
    end associate
  end do
  !$acc loop gang vector
  do i = 1, 100
    found(i) = i + sum(counts(1:4))
  end do
  !$acc end parallel
  print *, sum(found)

  ! Each lane reads the pivot before any overwrites it.
  grid = 5
  !$acc parallel loop gang private(pivot)
  do i = 1, 4
    pivot = grid(64, i)
    !$acc loop vector
    do j = 1, 64
      grid(j, i) = pivot + j
    end do
  end do
  print *, sum(grid)

  ! Two calls that may depend on each other.
  !$acc parallel
  call fill_twice(kept)
  call fill(kept, 3)
  !$acc end parallel
  print *, sum(kept)
end program
