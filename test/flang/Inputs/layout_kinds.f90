! Derived types with each kind of component, padding and descriptor.
module layout
  implicit none
  type :: padded
    integer(1) :: tag
    real(8) :: value
    logical(2) :: valid
  end type
  type, extends(padded) :: extended
    integer(1) :: more
  end type
  type :: wide
    character(3) :: code
    integer(16) :: count
    complex(8) :: z(3)
    character(len=5, kind=4) :: label
    real(2) :: half
  end type
  type :: nested
    logical(1) :: on
    type(padded) :: items(2, 3)
    complex(4) :: z
    integer(2) :: none(0)
  end type
  type :: described
    integer(2) :: n
    real, allocatable :: field(:, :, :)
    real(8), pointer :: scalar
    character(:), allocatable :: text
    type(padded), pointer :: items(:)
    class(padded), allocatable :: shape
    class(*), pointer :: anything(:, :)
    type(described), pointer :: next
    procedure(), pointer, nopass :: action
    logical(1) :: last
  end type
  type :: kinded(k)
    integer, kind :: k
    integer(1) :: tag
    real(k), pointer :: values(:)
    real(k) :: total
  end type
  type, bind(c) :: interoperable
    character :: c
    integer(8) :: i
    real(4) :: r
  end type

  type(extended) :: a
  type(wide) :: b
  type(nested) :: c(4)
  type(described) :: d
  type(kinded(4)) :: e
  type(kinded(8)) :: f
  type(interoperable) :: g
  class(padded), allocatable :: h(:)
  integer, pointer :: i(:, :)
  character(len=7, kind=2) :: j(3)
  logical(8) :: k(2)
#ifdef __x86_64__
  real(10) :: l(3)
  complex(10) :: m(2)
#endif
end module
