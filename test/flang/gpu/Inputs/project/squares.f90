! Only a kernel calls this, so nothing of the host's leads the linker to it.
integer function square(i)
  !$acc routine seq
  integer, value :: i
  square = i*i
end function
