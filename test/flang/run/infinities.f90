! The value from which a maximum or a minimum starts does not show in its result.
! RUN: %like-serial %s %t -O2

program infinities
  use ieee_arithmetic
  real :: low(9), top, bottom
  real(8) :: tops(2)
  real(8), allocatable :: bottoms(:)
  low = ieee_value(top, ieee_negative_inf)
  top = low(1); bottom = -low(1); tops = top; bottoms = [bottom, bottom]
  !$acc parallel loop reduction(max:top, tops(2:2)) reduction(min:bottom, bottoms)
  do i = 1, 9
    top = max(top, low(i))
    bottom = min(bottom, -low(i))
    tops(2) = max(tops(2), dble(low(i)))
    bottoms = min(bottoms, -dble(low(i)))
  end do
  print *, top, bottom, tops, bottoms
end program
