! What a gang does between the loops of a region that becomes several launches, from HLFIR and FIR.
! RUN: %like-serial %s %t
! RUN: %like-serial %s %t -Xfir-opt --verify-each
program split
  implicit none
  integer :: first(10), second(10), stage(4), total, scratch, i, j
  common /shared/ scratch
  second = 100

  ! The reduction is no mere set-up of a private variable.
  total = 0
  !$acc parallel firstprivate(total) private(stage)
  total = second(1)
  !$acc loop worker reduction(+:total)
  do j = 1, 5
    total = total + j
  end do
  !$acc loop gang
  do i = 1, 10
    first(i) = total
  end do
  !$acc loop vector
  do j = 1, 4
    stage(j) = j - total
  end do
  !$acc loop gang
  do i = 1, 10
    second(i) = first(11 - i) + stage(2)
  end do
  !$acc end parallel
  print *, first, second

  ! Nor is a write to the copy of a section.
  stage = 7
  !$acc parallel firstprivate(stage(1:3))
  !$acc loop gang
  do i = 1, 10
    first(i) = i
  end do
  stage(2:3) = 2*stage(1)
  !$acc loop gang
  do i = 1, 10
    second(i) = first(11 - i) + stage(3)
  end do
  !$acc end parallel
  print *, second

  ! A scalar of a common block is firstprivate, like any other.
  !$acc parallel loop
  do i = 1, 10
    scratch = 2*i
    first(i) = scratch
  end do
  print *, first

  ! Each thread restores its own stack after a block.
  !$acc parallel loop gang private(total)
  do i = 1, 10
    first(i) = 0
    block
      integer :: pair(2)
      pair = i
      second(i) = sum(pair)
    end block
    total = 0
    !$acc loop worker reduction(+:total)
    do j = 1, 9
      total = total + j
    end do
    first(i) = total + second(i)
  end do
  print *, first
end program
