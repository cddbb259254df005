! Flang's descriptors, and the device's heap.
module device_descriptors
  use device_messages
  implicit none

  type, bind(c) :: dimension
    integer(8) :: lower, extent, stride
  end type

  ! Only `rank` dimensions exist. The address of a derived type's description may follow them.
  type, bind(c) :: descriptor
    integer(8) :: base, size
    integer(4) :: version
    integer(1) :: rank, type, attribute, extra
    type(dimension) :: dim(16)
  end type

  ! From ISO_Fortran_binding.h.
  integer(4), parameter :: descriptor_version = 20240719
  integer(1), parameter :: pointer_attribute = 1, allocatable_attribute = 2
  integer(1), parameter :: int8_code = 7, int64_code = 10, float_code = 27, double_code = 28
  integer(1), parameter :: float_complex_code = 34, double_complex_code = 35, bool_code = 39
  integer(1), parameter :: char_code = 40, struct_code = 42, char16_code = 43, char32_code = 44

  interface
    type(c_ptr) function try_allocate(bytes) bind(c, name='__flang_py_malloc')
      import
      integer(8), value :: bytes
    end function
    subroutine c_free(address) bind(c, name='free')
      import
      type(c_ptr), value :: address
    end subroutine
  end interface
contains
  ! Flang's own calls of `malloc` come here, since it does not test their results.
  type(c_ptr) function checked_allocate(bytes) bind(c, name='__flang_py_allocate')
    integer(8), value :: bytes
    checked_allocate = try_allocate(max(bytes, 1_8))
    if (.not. c_associated(checked_allocate)) &
      call fail('the device''s heap is too small for its temporary and automatic arrays')
  end function

  integer(8) function new_memory(bytes)
    integer(8), value :: bytes
    new_memory = address_in(checked_allocate(bytes))
  end function

  subroutine free_memory(address)
    integer(8), value :: address
    call c_free(pointer_to(address))
  end subroutine

  integer(8) function elements(d)
    type(descriptor) :: d
    integer :: k
    elements = 1
    do k = 1, d%rank
      elements = elements*d%dim(k)%extent
    end do
  end function

  ! The address of an element, counted from 0 in array element order. A scalar stands for all.
  integer(8) function element(d, number)
    type(descriptor) :: d
    integer(8), value :: number
    integer :: k
    element = d%base
    do k = 1, d%rank - 1
      element = element + mod(number, d%dim(k)%extent)*d%dim(k)%stride
      number = number/d%dim(k)%extent
    end do
    if (d%rank > 0) element = element + number*d%dim(d%rank)%stride
  end function

  logical function is_true(mask, number)
    type(descriptor), optional :: mask
    integer(8), value :: number
    is_true = .true.
    if (present(mask)) is_true = integer_at(element(mask, number), mask%size) /= 0
  end function

  ! The bytes of one character, or 0 for another type.
  integer(8) function character_size(d)
    type(descriptor) :: d
    select case (d%type)
    case (char_code); character_size = 1
    case (char16_code); character_size = 2
    case (char32_code); character_size = 4
    case default; character_size = 0
    end select
  end function

  ! The address of its derived type's description, or 0.
  integer(8) function type_of(d)
    type(descriptor) :: d
    type_of = 0
    if (btest(d%extra, 0)) type_of = d%dim(d%rank + 1)%lower
  end function

  ! An unallocated descriptor. `d` must have room for the type's address, if there is one.
  subroutine establish(d, rank, code, size, type, attribute)
    type(descriptor) :: d
    integer(1), value :: rank, code, attribute
    integer(8), value :: size, type
    d%base = 0
    d%size = size
    d%version = descriptor_version
    d%rank = rank
    d%type = code
    d%attribute = attribute
    d%extra = merge(1_1, 0_1, type /= 0)
    if (type /= 0) d%dim(rank + 1)%lower = type
  end subroutine

  subroutine establish_like(d, model, rank)
    type(descriptor) :: d, model
    integer(1), value :: rank
    call establish(d, rank, model%type, model%size, type_of(model), allocatable_attribute)
  end subroutine

  subroutine set_bounds(d, k, lower, extent)
    type(descriptor) :: d
    integer, value :: k
    integer(8), value :: lower, extent
    d%dim(k)%lower = merge(lower, 1_8, extent > 0)
    d%dim(k)%extent = max(extent, 0_8)
  end subroutine

  subroutine copy_bounds(to, from)
    type(descriptor) :: to, from
    integer :: k
    do k = 1, min(to%rank, from%rank)
      call set_bounds(to, k, from%dim(k)%lower, from%dim(k)%extent)
    end do
  end subroutine

  ! Makes the elements adjacent, and gives the bytes of them all.
  integer(8) function set_strides(d) result(bytes)
    type(descriptor) :: d
    integer :: k
    bytes = d%size
    do k = 1, d%rank
      d%dim(k)%stride = bytes
      bytes = bytes*d%dim(k)%extent
    end do
  end function

  subroutine allocate_data(d)
    type(descriptor) :: d
    d%base = new_memory(set_strides(d))
  end subroutine

  subroutine copy_descriptor(to, from)
    type(descriptor) :: to, from
    call copy_bytes(loc(to), loc(from), 24_8*(from%rank + 1) + merge(8, 0, btest(from%extra, 0)))
  end subroutine
end module
