! The character intrinsics that Flang leaves to its runtime, for the default kind.
module device_characters
  use device_descriptors
  implicit none
  integer(1), parameter :: blank = 32
contains
  integer(4) function compare(a, b, a_length, b_length) &
      bind(c, name='_FortranACharacterCompareScalar1')
    integer(1) :: a(*), b(*)
    integer(8), value :: a_length, b_length
    integer(1) :: x, y
    integer(8) :: i
    compare = 0
    do i = 1, max(a_length, b_length)
      x = blank
      y = blank
      if (i <= a_length) x = a(i)
      if (i <= b_length) y = b(i)
      if (x /= y) then
        compare = merge(-1, 1, blt(x, y))
        return
      end if
    end do
  end function

  integer(8) function find_text(text, length, part, part_length, back) &
      bind(c, name='_FortranAIndex1')
    integer(1) :: text(*), part(*)
    integer(8), value :: length, part_length
    logical(c_bool), value :: back
    integer(8) :: i, last
    last = length - part_length + 1
    do i = 1, last
      find_text = merge(last + 1 - i, i, back)
      if (compare(text(find_text), part, part_length, part_length) == 0) return
    end do
    find_text = 0
  end function

  integer(8) function find_member(text, length, set, set_length, back, wanted)
    integer(1) :: text(*), set(*)
    integer(8), value :: length, set_length
    logical(c_bool), value :: back
    logical, value :: wanted
    integer(8) :: i
    do i = 1, length
      find_member = merge(length + 1 - i, i, back)
      if (any(set(:set_length) == text(find_member)) .eqv. wanted) return
    end do
    find_member = 0
  end function

  integer(8) function first_in(text, length, set, set_length, back) bind(c, name='_FortranAScan1')
    integer(1) :: text(*), set(*)
    integer(8), value :: length, set_length
    logical(c_bool), value :: back
    first_in = find_member(text, length, set, set_length, back, .true.)
  end function

  integer(8) function first_not_in(text, length, set, set_length, back) &
      bind(c, name='_FortranAVerify1')
    integer(1) :: text(*), set(*)
    integer(8), value :: length, set_length
    logical(c_bool), value :: back
    first_not_in = find_member(text, length, set, set_length, back, .false.)
  end function

  ! The bytes of the blanks at the start or the end of a string like those of `d`.
  integer(8) function blanks(string, d, at_end)
    integer(8), value :: string
    type(descriptor) :: d
    logical, value :: at_end
    associate (step => character_size(d))
      do blanks = 0, d%size - 1, step
        if (integer_at(string + merge(d%size - step - blanks, blanks, at_end), step) /= blank) exit
      end do
    end associate
  end function

  subroutine trimmed(result, string, file, line) bind(c, name='_FortranATrim')
    type(descriptor) :: result, string
    type(*) :: file
    integer(4), value :: line
    call establish_like(result, string, 0_1)
    result%size = string%size - blanks(string%base, string, .true.)
    call allocate_data(result)
    call copy_bytes(result%base, string%base, result%size)
  end subroutine

  subroutine repeated(result, string, count, file, line) bind(c, name='_FortranARepeat')
    type(descriptor) :: result, string
    integer(8), value :: count
    type(*) :: file
    integer(4), value :: line
    integer(8) :: i
    if (count < 0) call fail('REPEAT has a negative count')
    call establish_like(result, string, 0_1)
    result%size = string%size*count
    call allocate_data(result)
    do i = 0, count - 1
      call copy_bytes(result%base + i*string%size, string%base, string%size)
    end do
  end subroutine

  ! Moving the blanks to the other end is a rotation.
  subroutine adjust(result, strings, to_right)
    type(descriptor) :: result, strings
    logical, value :: to_right
    integer(8) :: i, cut
    call establish_like(result, strings, strings%rank)
    call copy_bounds(result, strings)
    call allocate_data(result)
    do i = 0, elements(strings) - 1
      associate (from => element(strings, i), to => element(result, i), size => strings%size)
        cut = blanks(from, strings, to_right)
        if (to_right) cut = size - cut
        call copy_bytes(to, from + cut, size - cut)
        call copy_bytes(to + size - cut, from, cut)
      end associate
    end do
  end subroutine

  subroutine adjust_left(result, strings, file, line) bind(c, name='_FortranAAdjustl')
    type(descriptor) :: result, strings
    type(*) :: file
    integer(4), value :: line
    call adjust(result, strings, .false.)
  end subroutine

  subroutine adjust_right(result, strings, file, line) bind(c, name='_FortranAAdjustr')
    type(descriptor) :: result, strings
    type(*) :: file
    integer(4), value :: line
    call adjust(result, strings, .true.)
  end subroutine
end module
