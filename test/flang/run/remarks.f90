! Which loops run in parallel, and why the others do not.
! RUN: flang-py -fopenacc -c %s -o %t.o -Xhlfir-opt --remarks-filter=acc-to-host 2>&1 \
! RUN:   | FileCheck %s

subroutine automatic(a, b, heap, p, n, total)
  implicit none
  integer :: n, a(n, n), b(n, n), total, i, j, k, t
  integer, allocatable :: heap(:)
  integer, pointer :: p(:)
  !$acc kernels
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} the loop is shared among the gangs
  !$acc loop collapse(2)
  do j = 1, n
    do i = 1, n
      a(i, j) = b(j, i)
    end do
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'heap'
  !$acc loop collapse(2)
  do j = 1, n
    do i = 1, n
      heap(j) = b(j, i)
    end do
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} the loop is shared among the gangs
  do j = 1, n
    a(:, j) = a(n:1:-1, j) + b(:, n + 1 - j)
    heap(j) = heap(j) + 1
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'a'
  do j = 2, n
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} the loop is shared among the gangs
    do i = 1, n
      do k = 1, 3
        a(i, j) = a(i, j - 1) + k
      end do
    end do
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'a'
  do j = 1, n
    a(j, 1) = a(1, j)
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'total'
  do j = 1, n
    total = 3*total + j
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} the loop is shared among the gangs
  do j = 1, n
    heap(j) = p(j)
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} it calls a procedure
  do j = 1, n
    call visit(j)
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} the loop runs on one thread: all its iterations may write 't'
  !$acc loop independent
  do j = 1, n
    call visit(t)
    heap(j) = t
  end do
  !$acc end kernels
end subroutine

! Each iteration has a scalar of its own behind the pointer.
subroutine through_pointer(a, n)
  integer, target :: a(n)
  integer, pointer :: p
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} the loop is shared among the gangs
  !$acc parallel loop private(p)
  do i = 1, n
    p => a(i)
    p = p + 1
  end do
end subroutine

subroutine one_gang(a, n, total)
  implicit none
  integer :: n, a(n), total, i, own, round
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} one gang runs the region: it has no loop to share
  !$acc parallel loop seq
  do i = 1, n
    a(i) = i
  end do

  !$acc parallel loop copy(total)
  do i = 1, n
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} several would race to update 'total'
    total = 3*total + a(i)
  end do

  !$acc parallel
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} each would repeat what this call does
  call visit(n)
  !$acc loop
  do i = 1, n
    a(i) = i
  end do
  !$acc end parallel

  !$acc parallel loop firstprivate(own)
  do i = 1, n
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} each would have its own value of 'own'
    own = own + 1
    a(i) = own
  end do

  !$acc parallel reduction(+:total)
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} each would update 'total'
  total = total + 1
  !$acc loop
  do i = 1, n
    a(i) = i
  end do
  !$acc end parallel

  !$acc parallel private(own)
  own = 0
  do round = 1, 2
    if (own == 0) then
      ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} they might not all come to this work
      !$acc loop
      do i = 1, n
        call search(a(i), own)
      end do
    end if
  end do
  !$acc end parallel
end subroutine
