integer function offset(i) bind(c)
  use iso_c_binding
  use ieee_arithmetic
  !$acc routine seq
  integer(c_int), value :: i
  offset = i
end function
