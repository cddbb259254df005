module scaling
  implicit none
contains
  subroutine scale_all(a, factor)
    integer :: a(:), factor, i

    !$acc parallel loop
    do i = 1, size(a)
      a(i) = factor*a(i)
    end do
  end subroutine
end module
