integer function offset(i) bind(c)
  !$acc routine seq
  integer, value :: i
  offset = i
end function
