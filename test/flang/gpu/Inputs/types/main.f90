program main
  use grids
  implicit none
  type(grid) :: plain
  type(padded_grid) :: padded
  integer :: one, other
  one = in_bounds(plain)
  other = in_bounds(padded)
  print '(a, 2i4)', 'bounds', one, other
  flush (6)
  one = in_body(plain)
  other = in_body(padded)
  print '(a, 2i4)', 'body', one, other
contains
  integer function in_bounds(g) result(total)
    class(grid), intent(in) :: g
    integer :: i, j
    total = 0
    !$acc parallel loop collapse(2) reduction(+:total)
    do j = 1, g%cells()
      do i = 1, g%cells()
        total = total + i
      end do
    end do
  end function

  integer function in_body(g) result(total)
    class(grid), intent(in) :: g
    integer :: i
    total = 0
    !$acc parallel loop reduction(+:total)
    do i = 1, 4
      total = total + g%cells()
    end do
  end function
end program
