! Storage that grows: for array constructors of unknown size, and for the values that FORALL and
! WHERE save before they assign.
module device_growing
  use device_arrays
  implicit none

  ! Flang gives it room on the stack.
  type, bind(c) :: constructor
    integer(8) :: array, count, capacity
    logical(c_bool) :: takes_length
  end type

  ! The addresses of descriptors.
  type, bind(c) :: stack
    integer(8) :: items, count, capacity
  end type
contains
  subroutine grow(memory, capacity, used, needed, size)
    integer(8) :: memory, capacity
    integer(8), value :: used, needed, size
    integer(8) :: old
    if (memory /= 0 .and. needed <= capacity) return
    old = memory
    capacity = max(2*capacity, needed)
    memory = new_memory(capacity*size)
    call copy_bytes(memory, old, used*size)
    call free_memory(old)
  end subroutine

  subroutine begin_constructor(state, array, takes_length, file, line) &
      bind(c, name='_FortranAInitArrayConstructorVector')
    type(constructor) :: state
    type(descriptor) :: array
    logical(c_bool), value :: takes_length
    type(*) :: file
    integer(4), value :: line
    state%array = loc(array)
    state%count = 0
    state%capacity = merge(elements(array), 0_8, array%base /= 0)
    state%takes_length = takes_length
  end subroutine

  subroutine push_values(state, values) bind(c, name='_FortranAPushArrayConstructorValue')
    type(constructor) :: state
    type(descriptor) :: values, array
    integer(8) :: i, count
    pointer (address, array)
    address = state%array
    if (state%takes_length .and. array%base == 0) array%size = values%size
    count = state%count + elements(values)
    call grow(array%base, state%capacity, state%count, count, array%size)
    call set_bounds(array, 1, 1_8, count)
    array%dim(1)%stride = array%size
    do i = state%count, count - 1
      call put(array, i, values, i - state%count)
    end do
    state%count = count
  end subroutine

  subroutine push_scalar(state, value) bind(c, name='_FortranAPushArrayConstructorSimpleScalar')
    type(constructor) :: state
    type(*) :: value(*)
    type(descriptor) :: array, scalar
    pointer (address, array)
    address = state%array
    call establish_like(scalar, array, 0_1)
    scalar%base = loc(value)
    call push_values(state, scalar)
  end subroutine

  type(c_ptr) function new_stack(file, line) bind(c, name='_FortranACreateDescriptorStack')
    type(*) :: file
    integer(4), value :: line
    type(stack) :: new
    pointer (address, new)
    address = new_memory(c_sizeof(new))
    new%items = 0
    new%count = 0
    new%capacity = 0
    new_stack = pointer_to(address)
  end function

  type(c_ptr) function new_value_stack(file, line) bind(c, name='_FortranACreateValueStack')
    type(*) :: file
    integer(4), value :: line
    new_value_stack = new_stack(file, line)
  end function

  subroutine push_descriptor(s, d) bind(c, name='_FortranAPushDescriptor')
    type(stack) :: s
    type(descriptor) :: d, saved
    pointer (address, saved)
    call grow(s%items, s%capacity, s%count, s%count + 1, 8_8)
    address = new_memory(24_8*(d%rank + 2))
    call copy_descriptor(saved, d)
    call set_integer(s%items + 8*s%count, 8_8, address)
    s%count = s%count + 1
  end subroutine

  subroutine push_value(s, d) bind(c, name='_FortranAPushValue')
    type(stack) :: s
    type(descriptor) :: d, copy
    call establish_like(copy, d, d%rank)
    call reallocate(copy, d, .false.)
    call assign_elements(copy, d)
    call push_descriptor(s, copy)
  end subroutine

  subroutine descriptor_at(s, number, d) bind(c, name='_FortranADescriptorAt')
    type(stack) :: s
    integer(8), value :: number
    type(descriptor) :: d, saved
    pointer (address, saved)
    address = integer_at(s%items + 8*number, 8_8)
    call copy_descriptor(d, saved)
  end subroutine

  subroutine value_at(s, number, d) bind(c, name='_FortranAValueAt')
    type(stack) :: s
    integer(8), value :: number
    type(descriptor) :: d
    call descriptor_at(s, number, d)
  end subroutine

  subroutine free_stack(s) bind(c, name='_FortranADestroyDescriptorStack')
    type(stack) :: s
    integer(8) :: i
    do i = 0, s%count - 1
      call free_memory(integer_at(s%items + 8*i, 8_8))
    end do
    call free_memory(s%items)
    call free_memory(loc(s))
  end subroutine

  subroutine free_value_stack(s) bind(c, name='_FortranADestroyValueStack')
    type(stack) :: s
    type(descriptor) :: d
    integer(8) :: i
    do i = 0, s%count - 1
      call descriptor_at(s, i, d)
      call deallocate_data(d)
    end do
    call free_stack(s)
  end subroutine
end module
