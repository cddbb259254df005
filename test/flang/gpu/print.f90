! Output of device code is formatted by the host, and comes between the host's own lines.
! RUN: %like-serial %s %t
program output
  implicit none
  real(8) :: x(2, 3)
  character(4) :: words(2)
  integer :: i
  x = reshape([(1d0/i, i = 1, 6)], [2, 3])
  words = ['ab  ', 'cdef']
  print *, 'before'
  !$acc serial copyin(x, words)
  print *, 1_1, -2_2, 3, 2_8**40, real(x(1, 2)), x(2, :), cmplx(x(1, 1), 2), x(1, 1) > 0, words
  print '(a, 1x, i0, *(f8.3))', 'table', 7, x
  print *, x(:, 1) > 0.7, x(1, 3:2), cmplx(x(2, 1), x(1, 2), 8)
  print *
  do i = 1, 3
    write (*, 10, advance='no') i
  end do
  write (6, *) 'end of line'
  !$acc end serial
10 format('<', i2.2, '>')
  print *, 'after'
end program
