program roots
  implicit none
  real :: root
  integer :: i
  do i = 1, 4
    root = sqrt(real(3 - i))
  end do
end program
