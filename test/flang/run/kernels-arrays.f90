! Array statements of `kernels`: which are shared, and that all give the serial result.
! RUN: %like-serial %s %t -O0
! RUN: %like-serial %s %t -O2
! RUN: flang-py -fopenacc -c %s -o %t/x.o -Xhlfir-opt --remarks-filter=acc-to-host 2>&1 | FileCheck %s

program arrays
  use ieee_arithmetic
  implicit none
  integer, parameter :: n = 40
  integer :: a(0:n - 1, -2:n - 3), b(n, n), row(n), order(n), i, j, counted(4)
  integer, allocatable :: x(:), y(:), grown(:)
  integer, target :: line(n + 1)
  integer, pointer :: p(:), q(:)
  real :: r(n), tops(4)
  logical :: truths(3)
  a = reshape([(mod(7*i, 101), i = 1, n*n)], [n, n])
  order = [(n + 1 - i, i = 1, n)]; line = [(i, i = 0, n)]
  allocate(x(5:n + 4), y(n), grown(2))
  p => line(2:); q => line(:n)

  !$acc kernels
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  x = 3
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  y = x + 2*a(:, 0)
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  x = x*y(n:1:-1)
  grown = x + 1
  ! The sides overlap.
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  y(2:) = y(:n - 1) + y(1)
  b = a
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  b = transpose(b) + 1
  p = 2*q
  row = sum(b, dim=1)
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} the statement runs on one thread: it has a vector subscript
  row(order) = row
  !$acc end kernels
  print *, x, y, lbound(x), size(grown), sum(grown), line, row

  !$acc kernels
  ! CHECK-DAG: :[[# @LINE + 2]]:{{.*}} is shared
  where (b > maxval(b)/2)
    b = b - 50
    where (a > 20) a = 0
  elsewhere (b > 10)
    b = -b
  elsewhere
    a = b
  end where
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  where (y > 0) y = y(n:1:-1) + 1
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  forall (i = 1:n, j = 1:n:2, i /= j)
    b(i, j) = b(i, j) + i
    a(i - 1, j - 3) = b(i, j)
  end forall
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  forall (i = n:2:-1, row(i) /= 3) row(order(i)) = row(i - 1)
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} the statement runs on one thread: two iterations
  forall (i = 2:n)
    row(i) = i
    y(i) = row(i - 1)
  end forall
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  counted(1) = sum(a*b, mask=a > 3)
  counted(2) = count(b < 0) + minval(b(2:, 3))
  counted(3) = dot_product(row, order)
  counted(4) = maxval(row(5:4))
  truths(1) = any(b > 90); truths(2) = all(b > -5); truths(3) = dot_product(row > 0, order > 50)
  !$acc end kernels
  print *, sum(a), sum(b), y, row, counted, truths

  ! `maxval` passes over NaNs, and tells an empty array from one of infinities.
  r = [(real(-i), i = 1, n)]
  r(1) = ieee_value(r(1), ieee_quiet_nan)
  r(n) = ieee_value(r(1), ieee_negative_inf)
  !$acc kernels
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  tops(1) = maxval(r)
  tops(2) = maxval(r(1:1)); tops(3) = maxval(r(n:)); tops(4) = maxval(r(2:1))
  !$acc end kernels
  print *, tops
end program
