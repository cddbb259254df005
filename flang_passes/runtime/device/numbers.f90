! Real and complex functions, for each kind. libdevice has those of C's libm that take reals.
module device_numbers_4
  use device_messages
  implicit none
  integer, parameter :: wp = 4
  character(*), parameter :: digit = '4', llvm_type = 'f32', libm_suffix = 'f'
  character(*), parameter :: power_prefix = 'c', division_name = '__divsc3'
  include 'reals.inc'
  include 'complexes.inc'
end module

module device_numbers_8
  use device_messages
  implicit none
  integer, parameter :: wp = 8
  character(*), parameter :: digit = '8', llvm_type = 'f64', libm_suffix = ''
  character(*), parameter :: power_prefix = 'z', division_name = '__divdc3'
  include 'reals.inc'
  include 'complexes.inc'
end module

! NEAREST signals exceptions, for which a GPU has no flags.
module device_exceptions
  implicit none
contains
  integer(4) function map_exceptions(set) bind(c, name='_FortranAMapException')
    integer(4), value :: set
    map_exceptions = set
  end function

  subroutine raise_exceptions(set) bind(c, name='_FortranAferaiseexcept')
    integer(4), value :: set
  end subroutine
end module
