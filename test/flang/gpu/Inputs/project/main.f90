program main
  implicit none
  integer, external :: total
  integer :: i, s
  s = 0
  !$acc parallel loop reduction(+:s)
  do i = 1, 4
    s = s + i
  end do
  print '(a, 2(1x, i0))', 'totals', s, total(100)
end program
