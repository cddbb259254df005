module weights
  use tables
  implicit none
  integer :: gain = 10
  !$acc declare copyin(gain)
contains
  integer function weight(i)
    !$acc routine seq
    integer, value :: i
    interface
      integer function offset(i) bind(c)
        !$acc routine seq
        integer, value :: i
      end function
    end interface
    weight = gain*primes(1 + mod(i, 4)) + offset(i) + extras(2)
  end function
end module
