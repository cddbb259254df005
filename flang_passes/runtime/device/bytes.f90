! Raw memory. Throughout the device library, an address is an integer(8).
module device_bytes
  use iso_c_binding
  implicit none
contains
  ! The two places must not overlap, unless they are the same.
  subroutine copy_bytes(to, from, count)
    integer(8), value :: to, from, count
    integer(8) :: to8(*), from8(*), i
    integer(4) :: to4(*), from4(*)
    integer(1) :: to1(*), from1(*)
    pointer (to, to8), (to, to4), (to, to1), (from, from8), (from, from4), (from, from1)
    select case (trailz(ior(ior(to, from), count)))
    case (3:)
      do i = 1, count/8
        to8(i) = from8(i)
      end do
    case (2)
      do i = 1, count/4
        to4(i) = from4(i)
      end do
    case default
      do i = 1, count
        to1(i) = from1(i)
      end do
    end select
  end subroutine

  integer(8) function integer_at(address, size)
    integer(8), value :: address, size
    integer(8) :: i8
    integer(4) :: i4
    integer(2) :: i2
    integer(1) :: i1
    pointer (address, i8), (address, i4), (address, i2), (address, i1)
    select case (size)
    case (1); integer_at = i1
    case (2); integer_at = i2
    case (4); integer_at = i4
    case default; integer_at = i8
    end select
  end function

  subroutine set_integer(address, size, value)
    integer(8), value :: address, size, value
    integer(8) :: i8
    integer(4) :: i4
    integer(2) :: i2
    integer(1) :: i1
    pointer (address, i8), (address, i4), (address, i2), (address, i1)
    select case (size)
    case (1); i1 = int(value, 1)
    case (2); i2 = int(value, 2)
    case (4); i4 = int(value, 4)
    case default; i8 = value
    end select
  end subroutine

  ! TRANSFER would call the runtime.
  integer(8) function address_in(p)
    type(c_ptr), value :: p
    address_in = integer_at(loc(p), 8_8)
  end function

  type(c_ptr) function pointer_to(address) result(p)
    integer(8), value :: address
    call set_integer(loc(p), 8_8, address)
  end function

  real(8) function real_at(address, size)
    integer(8), value :: address, size
    real(8) :: r8
    real(4) :: r4
    pointer (address, r8), (address, r4)
    if (size == 4) then
      real_at = r4
    else
      real_at = r8
    end if
  end function
end module
