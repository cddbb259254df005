! `maxloc` and `minloc` in `kernels` are shared, and give the first of several extremes.
! RUN: %like-serial %s %t -O2
! RUN: flang-py -fopenacc -c %s -o %t/x.o -Xhlfir-opt --remarks-filter=acc-to-host 2>&1 | FileCheck %s

program positions
  use ieee_arithmetic
  real :: a(-2:997), nans(100), none(0)
  integer :: b(0:30, 40), i, k, at(2), some(2), last(1), special(3)
  integer(8) :: wide(1)
  a = [(mod(i*37, 101), i = 1, 1000)]
  b = reshape([(mod(i*53, 211), i = 1, 1240)], shape(b))
  nans = ieee_value(a(0), ieee_quiet_nan)
  a(-2) = nans(1)
  !$acc kernels
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  k = maxloc(a, dim=1)
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  at = maxloc(b)
  some = minloc(abs(b - 50), mask=b > 60) + 1
  wide = minloc(a(500:1:-2), kind=8)
  last = maxloc(a, back=.true.)
  special(1) = maxloc(nans, 1)
  special(2) = maxloc(none, 1)
  special(3) = sum(minloc(b, mask=b < 0))
  !$acc end kernels
  print *, k, at, some, wide, last, special
end program
