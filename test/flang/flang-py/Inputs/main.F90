program main
  use scaling
  implicit none
  include 'offset.h'
  integer :: a(100), i
  a = [(i, i = 1, 100)]
  call scale_all(a, FACTOR)
  print *, sum(a) + offset, _OPENACC
end program
