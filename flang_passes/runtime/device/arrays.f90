! The array intrinsics that Flang does not expand in line.
module device_arrays
  use device_derived_types
  implicit none
  enum, bind(c)
    enumerator :: by_and, by_or, by_xor
  end enum
contains
  subroutine allocate_vector(result, model, count)
    type(descriptor) :: result, model
    integer(8), value :: count
    call establish_like(result, model, 1_1)
    call set_bounds(result, 1, 1_8, count)
    call allocate_data(result)
  end subroutine

  ! Gives an element of a new array its value.
  subroutine put(result, to, source, from)
    type(descriptor) :: result, source
    integer(8), value :: to, from
    if (owns_memory(type_of(result))) then
      call initialize_value(element(result, to), type_of(result))
      call assign_value(element(result, to), element(source, from), type_of(result))
    else
      call copy_padded(element(result, to), result, element(source, from), source%size)
    end if
  end subroutine

  subroutine spread_out(result, source, along, copies, file, line) bind(c, name='_FortranASpread')
    type(descriptor) :: result, source
    integer(4), value :: along, line
    integer(8), value :: copies
    type(*) :: file
    integer(8) :: i, inner
    integer :: k
    call establish_like(result, source, source%rank + 1_1)
    call set_bounds(result, along, 1_8, copies)
    inner = 1
    do k = 1, source%rank
      call set_bounds(result, k + merge(1, 0, k >= along), 1_8, source%dim(k)%extent)
      if (k < along) inner = inner*source%dim(k)%extent
    end do
    call allocate_data(result)
    do i = 0, elements(result) - 1
      call put(result, i, source, mod(i, inner) + i/(inner*copies)*inner)
    end do
  end subroutine

  subroutine pack_true(result, source, mask, vector, file, line) bind(c, name='_FortranAPack')
    type(descriptor) :: result, source, mask
    type(descriptor), optional :: vector
    type(*) :: file
    integer(4), value :: line
    integer(8) :: i, count
    count = 0
    do i = 0, elements(source) - 1
      if (is_true(mask, i)) count = count + 1
    end do
    if (present(vector)) count = max(count, elements(vector))
    call allocate_vector(result, source, count)
    count = 0
    do i = 0, elements(source) - 1
      if (.not. is_true(mask, i)) cycle
      call put(result, count, source, i)
      count = count + 1
    end do
    do i = count, elements(result) - 1
      call put(result, i, vector, i)
    end do
  end subroutine

  subroutine unpack_true(result, vector, mask, field, file, line) bind(c, name='_FortranAUnpack')
    type(descriptor) :: result, vector, mask, field
    type(*) :: file
    integer(4), value :: line
    integer(8) :: i, count
    integer :: k
    call establish_like(result, vector, mask%rank)
    do k = 1, mask%rank
      call set_bounds(result, k, 1_8, mask%dim(k)%extent)
    end do
    call allocate_data(result)
    count = 0
    do i = 0, elements(mask) - 1
      if (is_true(mask, i)) then
        call put(result, i, vector, count)
        count = count + 1
      else
        call put(result, i, field, i)
      end if
    end do
  end subroutine

  subroutine copy_image(result, source)
    type(descriptor) :: result, source
    integer(8) :: i, room
    do i = 0, elements(source) - 1
      room = elements(result)*result%size - i*source%size
      if (room <= 0) exit
      call copy_bytes(result%base + i*source%size, element(source, i), min(room, source%size))
    end do
  end subroutine

  subroutine transfer_all(result, source, mold, file, line) bind(c, name='_FortranATransfer')
    type(descriptor) :: result, source, mold
    type(*) :: file
    integer(4), value :: line
    if (mold%rank == 0) then
      call establish_like(result, mold, 0_1)
      call allocate_data(result)
    else
      call allocate_vector(result, mold, &
                           (elements(source)*source%size + mold%size - 1)/max(mold%size, 1_8))
    end if
    call copy_image(result, source)
  end subroutine

  subroutine transfer_some(result, source, mold, file, line, count) &
      bind(c, name='_FortranATransferSize')
    type(descriptor) :: result, source, mold
    type(*) :: file
    integer(4), value :: line
    integer(8), value :: count
    call allocate_vector(result, mold, count)
    call copy_image(result, source)
  end subroutine

  real(8) function norm_8(x, file, line, dim) bind(c, name='_FortranANorm2_8')
    type(descriptor) :: x
    type(*) :: file
    integer(4), value :: line, dim
    real(8) :: largest, total
    integer(8) :: i
    largest = tiny(largest)
    do i = 0, elements(x) - 1
      largest = max(largest, min(abs(real_at(element(x, i), x%size)), huge(largest)))
    end do
    largest = scale(1d0, exponent(largest) - 1)  ! Dividing by a power of two is exact.
    total = 0
    do i = 0, elements(x) - 1
      total = total + (real_at(element(x, i), x%size)/largest)**2
    end do
    norm_8 = largest*sqrt(total)
  end function

  real(4) function norm_4(x, file, line, dim) bind(c, name='_FortranANorm2_4')
    type(descriptor) :: x
    type(*) :: file
    integer(4), value :: line, dim
    norm_4 = real(norm_8(x, file, line, dim), 4)
  end function

  integer(8) function combined_bits(x, mask, operation) result(bits)
    type(descriptor) :: x
    type(descriptor), optional :: mask
    integer, value :: operation
    integer(8) :: i, next
    bits = merge(-1, 0, operation == by_and)
    do i = 0, elements(x) - 1
      if (.not. is_true(mask, i)) cycle
      next = integer_at(element(x, i), x%size)
      select case (operation)
      case (by_and); bits = iand(bits, next)
      case (by_or); bits = ior(bits, next)
      case default; bits = ieor(bits, next)
      end select
    end do
  end function

  integer(4) function any_bits_4(x, file, line, dim, mask) bind(c, name='_FortranAIAny4')
    type(descriptor) :: x
    type(descriptor), optional :: mask
    type(*) :: file
    integer(4), value :: line, dim
    any_bits_4 = int(combined_bits(x, mask, by_or), 4)
  end function

  integer(8) function any_bits_8(x, file, line, dim, mask) bind(c, name='_FortranAIAny8')
    type(descriptor) :: x
    type(descriptor), optional :: mask
    type(*) :: file
    integer(4), value :: line, dim
    any_bits_8 = combined_bits(x, mask, by_or)
  end function

  integer(4) function all_bits_4(x, file, line, dim, mask) bind(c, name='_FortranAIAll4')
    type(descriptor) :: x
    type(descriptor), optional :: mask
    type(*) :: file
    integer(4), value :: line, dim
    all_bits_4 = int(combined_bits(x, mask, by_and), 4)
  end function

  integer(8) function all_bits_8(x, file, line, dim, mask) bind(c, name='_FortranAIAll8')
    type(descriptor) :: x
    type(descriptor), optional :: mask
    type(*) :: file
    integer(4), value :: line, dim
    all_bits_8 = combined_bits(x, mask, by_and)
  end function

  integer(4) function odd_bits_4(x, file, line, dim, mask) bind(c, name='_FortranAIParity4')
    type(descriptor) :: x
    type(descriptor), optional :: mask
    type(*) :: file
    integer(4), value :: line, dim
    odd_bits_4 = int(combined_bits(x, mask, by_xor), 4)
  end function

  integer(8) function odd_bits_8(x, file, line, dim, mask) bind(c, name='_FortranAIParity8')
    type(descriptor) :: x
    type(descriptor), optional :: mask
    type(*) :: file
    integer(4), value :: line, dim
    odd_bits_8 = combined_bits(x, mask, by_xor)
  end function

  logical(c_bool) function odd_count(x, file, line, dim) bind(c, name='_FortranAParity')
    type(descriptor) :: x
    type(*) :: file
    integer(4), value :: line, dim
    integer(8) :: i
    odd_count = .false.
    do i = 0, elements(x) - 1
      odd_count = odd_count .neqv. is_true(x, i)
    end do
  end function

  logical function equals(x, number, value)
    type(descriptor) :: x, value
    integer(8), value :: number
    associate (a => element(x, number), b => value%base)
      if (is_integer(x) .and. is_integer(value)) then
        equals = integer_at(a, x%size) == integer_at(b, value%size)
      else if (is_real(x) .and. is_real(value)) then
        equals = real_at(a, x%size) == real_at(b, value%size)
      else if (is_logical(x)) then
        equals = is_true(x, number) .eqv. is_true(value, 0_8)
      else
        equals = .false.
        call fail('on a GPU, FINDLOC compares only two integers, two reals or two logicals')
      end if
    end associate
  contains
    logical function is_integer(d)
      type(descriptor) :: d
      is_integer = d%type >= int8_code .and. d%type <= int64_code
    end function
    logical function is_real(d)
      type(descriptor) :: d
      is_real = d%type == float_code .or. d%type == double_code
    end function
    logical function is_logical(d)
      type(descriptor) :: d
      is_logical = d%type == bool_code .or. (d%type >= 13 .and. d%type <= 15)
    end function
  end function

  ! Looks at `count` elements, `step` apart. Gives the position among them from 1, or else 0.
  integer(8) function search(x, value, mask, back, first, step, count)
    type(descriptor) :: x, value
    type(descriptor), optional :: mask
    logical(c_bool), value :: back
    integer(8), value :: first, step, count
    integer(8) :: i
    do i = 1, count
      search = merge(count + 1 - i, i, back)
      if (.not. is_true(mask, first + (search - 1)*step)) cycle
      if (equals(x, first + (search - 1)*step, value)) return
    end do
    search = 0
  end function

  subroutine establish_positions(result, rank, kind)
    type(descriptor) :: result
    integer, value :: rank, kind
    call establish(result, int(rank, 1), int8_code + int(trailz(kind), 1), int(kind, 8), 0_8, &
                   allocatable_attribute)
  end subroutine

  subroutine find(result, x, value, kind, file, line, mask, back) bind(c, name='_FortranAFindloc')
    type(descriptor) :: result, x, value
    type(descriptor), optional :: mask
    type(*) :: file
    integer(4), value :: kind, line
    logical(c_bool), value :: back
    integer(8) :: rest, position
    integer :: k
    call establish_positions(result, 1, kind)
    call set_bounds(result, 1, 1_8, int(x%rank, 8))
    call allocate_data(result)
    rest = search(x, value, mask, back, 0_8, 1_8, elements(x)) - 1
    position = 0
    do k = 1, x%rank
      if (rest >= 0) then
        position = mod(rest, x%dim(k)%extent) + 1
        rest = rest/x%dim(k)%extent
      end if
      call set_integer(element(result, k - 1_8), result%size, position)
    end do
  end subroutine

  subroutine find_along(result, x, value, kind, along, file, line, mask, back) &
      bind(c, name='_FortranAFindlocDim')
    type(descriptor) :: result, x, value
    type(descriptor), optional :: mask
    type(*) :: file
    integer(4), value :: kind, along, line
    logical(c_bool), value :: back
    integer(8) :: i, inner, count, first
    integer :: k
    call establish_positions(result, x%rank - 1, kind)
    inner = 1
    do k = 1, x%rank - 1
      call set_bounds(result, k, 1_8, x%dim(k + merge(1, 0, k >= along))%extent)
      if (k < along) inner = inner*x%dim(k)%extent
    end do
    call allocate_data(result)
    count = x%dim(along)%extent
    do i = 0, elements(result) - 1
      first = mod(i, inner) + i/inner*inner*count
      call set_integer(element(result, i), result%size, search(x, value, mask, back, first, inner, count))
    end do
  end subroutine
end module
