! Flang's runtime for PRINT and WRITE. The host does the formatting. What Flang takes for the
! address of a statement's state is the offset of its first entry.
module device_output
  use device_derived_types
  implicit none
  integer, parameter :: write_formatted = 5
  character(*), parameter :: no_defined_output = 'a GPU cannot call a procedure for defined output'
contains
  logical(c_bool) function add_item(statement, code, address, size)
    type(c_ptr), value :: statement
    integer(1), value :: code
    integer(8), value :: address, size
    add_item = add_entry(items, int(code), address, size, address_in(statement)) >= 0
  end function

  type(c_ptr) function list(unit, file, line) bind(c, name='_FortranAioBeginExternalListOutput')
    integer(4), value :: unit, line
    type(*) :: file
    list = pointer_to(add_entry(begin_list, unit, 0_8, 0_8))
  end function

  type(c_ptr) function formatted(format, length, array, unit, file, line) &
      bind(c, name='_FortranAioBeginExternalFormattedOutput')
    type(*) :: format(*)
    integer(8), value :: length
    type(descriptor), optional :: array
    integer(4), value :: unit, line
    type(*) :: file
    if (present(array)) call fail('its format is an array')
    formatted = pointer_to(add_entry(begin_format, unit, loc(format), length))
  end function

  logical(c_bool) function set_advance(statement, text, length) bind(c, name='_FortranAioSetAdvance')
    type(c_ptr), value :: statement
    type(*) :: text(*)
    integer(8), value :: length
    set_advance = add_entry(advance, 0, loc(text), length, address_in(statement)) >= 0
  end function

  integer(4) function finish(statement) bind(c, name='_FortranAioEndIoStatement')
    type(c_ptr), value :: statement
    finish = merge(0, 1, add_entry(end_statement, 0, 0_8, 0_8, address_in(statement)) >= 0)
  end function

  logical(c_bool) function put_array(statement, d) bind(c, name='_FortranAioOutputDescriptor')
    type(c_ptr), value :: statement
    type(descriptor) :: d
    integer(8) :: offset, i
    offset = open_entry(items, int(d%type), d%size, elements(d), address_in(statement))
    put_array = offset >= 0
    if (offset < 0) return
    do i = 0, elements(d) - 1
      call copy_bytes(items_of(offset) + i*d%size, element(d, i), d%size)
    end do
    call close_entry(offset)
  end function

  logical(c_bool) function put_derived(statement, d, procedures) &
      bind(c, name='_FortranAioOutputDerivedType')
    type(c_ptr), value :: statement, procedures
    type(descriptor) :: d
    integer(8) :: i
    ! The table of defined I/O that is not bound to a type starts with its length.
    if (c_associated(procedures)) then
      if (integer_at(address_in(procedures), 8_8) /= 0) call fail(no_defined_output)
    end if
    do i = 0, elements(d) - 1
      call put_components(statement, element(d, i), type_of(d))
    end do
    put_derived = .true.
  end function

  recursive subroutine put_components(statement, value, type)
    type(c_ptr), value :: statement
    integer(8), value :: value, type
    type(derived_type), pointer :: t
    integer(8) :: k, at
    logical(c_bool) :: fits
    call c_f_pointer(pointer_to(type), t)
    if (btest(t%special_bits, write_formatted)) call fail(no_defined_output)
    do k = lbound(t%components, 1), ubound(t%components, 1)
      associate (c => t%components(k))
        do at = value + c%offset, value + c%offset + component_size(c) - 1, max(element_size(c), 1_8)
          if (associated(c%derived)) then
            call put_components(statement, at, loc(c%derived))
          else
            fits = add_item(statement, type_code(c), at, element_size(c))
          end if
        end do
      end associate
    end do
  end subroutine

  logical(c_bool) function put_text(statement, text, length) bind(c, name='_FortranAioOutputAscii')
    type(c_ptr), value :: statement
    type(*) :: text(*)
    integer(8), value :: length
    put_text = add_item(statement, char_code, loc(text), length)
  end function

  logical(c_bool) function put_logical(statement, x) bind(c, name='_FortranAioOutputLogical')
    type(c_ptr), value :: statement
    logical(c_bool), value :: x
    put_logical = add_item(statement, bool_code, loc(x), 1_8)
  end function

  logical(c_bool) function put_i1(statement, x) bind(c, name='_FortranAioOutputInteger8')
    type(c_ptr), value :: statement
    integer(1), value :: x
    put_i1 = add_item(statement, int8_code, loc(x), 1_8)
  end function

  logical(c_bool) function put_i2(statement, x) bind(c, name='_FortranAioOutputInteger16')
    type(c_ptr), value :: statement
    integer(2), value :: x
    put_i2 = add_item(statement, int8_code + 1_1, loc(x), 2_8)
  end function

  logical(c_bool) function put_i4(statement, x) bind(c, name='_FortranAioOutputInteger32')
    type(c_ptr), value :: statement
    integer(4), value :: x
    put_i4 = add_item(statement, int8_code + 2_1, loc(x), 4_8)
  end function

  logical(c_bool) function put_i8(statement, x) bind(c, name='_FortranAioOutputInteger64')
    type(c_ptr), value :: statement
    integer(8), value :: x
    put_i8 = add_item(statement, int64_code, loc(x), 8_8)
  end function

  logical(c_bool) function put_i16(statement, x) bind(c, name='_FortranAioOutputInteger128')
    type(c_ptr), value :: statement
    integer(16), value :: x
    put_i16 = add_item(statement, int64_code + 1_1, loc(x), 16_8)
  end function

  logical(c_bool) function put_r4(statement, x) bind(c, name='_FortranAioOutputReal32')
    type(c_ptr), value :: statement
    real(4), value :: x
    put_r4 = add_item(statement, float_code, loc(x), 4_8)
  end function

  logical(c_bool) function put_r8(statement, x) bind(c, name='_FortranAioOutputReal64')
    type(c_ptr), value :: statement
    real(8), value :: x
    put_r8 = add_item(statement, double_code, loc(x), 8_8)
  end function

  logical(c_bool) function put_c4(statement, x, y) bind(c, name='_FortranAioOutputComplex32')
    type(c_ptr), value :: statement
    real(4), value :: x, y
    complex(4) :: z
    z = cmplx(x, y, 4)
    put_c4 = add_item(statement, float_complex_code, loc(z), 8_8)
  end function

  logical(c_bool) function put_c8(statement, x, y) bind(c, name='_FortranAioOutputComplex64')
    type(c_ptr), value :: statement
    real(8), value :: x, y
    complex(8) :: z
    z = cmplx(x, y, 8)
    put_c8 = add_item(statement, double_complex_code, loc(z), 16_8)
  end function
end module
