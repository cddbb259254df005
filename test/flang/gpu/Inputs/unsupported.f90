subroutine never_on_the_device
  !$acc routine seq
  open (10, file='log')
end subroutine

program unsupported
  real :: x(4)
  real(10) :: wide
  wide = 2
  call run(x, wide)
end program

subroutine run(x, wide)
  real :: x(4)
  real(10) :: wide
  interface
    subroutine host_only(x)
      !$acc routine seq
    end subroutine
  end interface
  !$acc serial
  call host_only(x(1))
  read *, x(2)
  call random_number(x(3))
  x(4) = real(wide*wide)
  !$acc end serial
end subroutine
