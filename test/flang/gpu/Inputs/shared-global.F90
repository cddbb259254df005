#ifdef LIBRARY
module settings
  integer :: factor = 1
  !$acc declare copyin(factor)
contains
  integer function in_library() result(found)
    !$acc serial copyout(found)
    found = factor
    !$acc end serial
  end function
end module
#else
program main
  use settings
  integer :: found
  factor = 5
  !$acc update device(factor)
  !$acc serial copyout(found)
  found = OWN
  !$acc end serial
  print '(a, 2i2)', 'found', in_library(), found
end program
#endif
