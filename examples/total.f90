program main
  print '(f4.1)', total([1.0, 2.0, 3.0])
contains
  real function total(values)
    real, intent(in) :: values(:)
    real :: partial, squares(3)
    integer :: i
    do i = 1, size(values)
      partial = partial + values(i)
    end do
    squares = values**2
    total = partial
  end function
end program
