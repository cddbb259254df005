integer function total(n)
  use weights
  implicit none
  integer :: n, i, s
  interface
    integer function square(i)
      !$acc routine seq
      integer, value :: i
    end function
  end interface
  extras = [5, 1]
  s = 0
  !$acc parallel loop reduction(+:s)
  do i = 1, n
    s = s + weight(i) + square(i)
  end do
  total = s
end function
