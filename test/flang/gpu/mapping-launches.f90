! Regions that become several launches, and what goes from one launch to the next.
! RUN: %like-serial %s %t
! RUN: %for-gpu -c %s -o %t.o -Xhlfir-opt --remarks-filter=acc-split-launches 2>&1 | FileCheck %s
program launches
  implicit none
  integer, parameter :: n = 300
  integer :: a(n), b(n), grid(n, 6), i, j, k, steps, last, total, shift, m
  integer, allocatable :: c(:)
  a = [(i, i = 1, n)]
  allocate (c(n), source=a)
  steps = 1
  total = 0
  m = n - 7

  ! The host runs the time loop, with the count that only the device knows.
  !$acc data copy(steps)
  !$acc serial
  steps = 4
  !$acc end serial
  ! CHECK: :[[# @LINE + 1]]:{{.*}} the region is split
  !$acc kernels async(2)
  do k = 1, steps
    shift = a(k) + k
    do i = 1, n
      b(i) = a(n + 1 - i) + shift
    end do
    if (mod(k, 2) == 0) then
      do i = 1, n
        last = mod(b(i), 101)
        a(i) = last
      end do
    else
      do j = 1, k
        a(2:m) = mod(a(1:m - 1) + b(2:m), 97)
      end do
    end if
  end do
  c(m:1:-1) = c(1:m) + last
  !$acc end kernels
  !$acc wait(2)
  !$acc end data
  print *, sum(a), sum(b), sum(c*a), last, shift

  ! The second loop needs all of the first.
  ! CHECK: :[[# @LINE + 1]]:{{.*}} the region is split; launches: 2
  !$acc parallel reduction(+:total) firstprivate(shift)
  !$acc loop gang vector
  do i = 1, n
    b(i) = 2*a(i)
    total = total + 1
  end do
  shift = b(n) + shift
  !$acc loop gang vector
  do i = 1, n
    a(i) = b(n + 1 - i) + shift
    total = total + a(i)
  end do
  !$acc end parallel
  print *, sum(a), total

  ! Each column stays with its thread, so one launch is enough.
  ! CHECK-NOT: :[[# @LINE + 2]]:
  grid = 1
  !$acc parallel
  !$acc loop seq
  do k = 2, 6
    !$acc loop gang vector
    do i = 1, n
      grid(i, k) = grid(i, k - 1) + a(i)
    end do
    !$acc loop gang vector
    do i = 1, m
      grid(i, k) = mod(grid(i, k), 89)
    end do
  end do
  !$acc end parallel
  print *, sum(grid, dim=1)

  ! CHECK: :[[# @LINE + 1]]:{{.*}} the region is split; launches: 1
  !$acc parallel
  !$acc loop seq
  do k = 2, 6
    !$acc loop gang vector
    do i = 2, n
      grid(i, k) = grid(i - 1, k - 1) + 1
    end do
  end do
  !$acc end parallel
  print *, sum(grid, dim=1)

  ! With jumps it stays one launch, of one gang.
  !$acc kernels
  k = 0
  do while (k < 3)
    k = k + 1
    do i = 1, n
      b(i) = a(n + 1 - i)
    end do
    a = b + k
  end do
  !$acc end kernels
  print *, a(1:3)
end program
