! Flang's runtime for ALLOCATE and DEALLOCATE, on the device's heap.
module device_allocation
  use device_derived_types
  implicit none
  ! Flang's values for `stat=`.
  integer(4), parameter :: not_allocated = 11, already_allocated = 12, no_memory = 19
contains
  integer(4) function failure(status, text, has_stat, message)
    integer(4), value :: status
    character(*) :: text
    logical(c_bool), value :: has_stat
    type(descriptor), optional :: message
    if (.not. has_stat) call fail(text)
    if (present(message)) call copy_padded(message%base, message, loc(text), len(text, 8))
    failure = status
  end function

  integer(4) function allocate_variable(d, has_stat, message) result(status)
    type(descriptor) :: d
    logical(c_bool), value :: has_stat
    type(descriptor), optional :: message
    if (d%base /= 0 .and. d%attribute == allocatable_attribute) then
      status = failure(already_allocated, 'the variable is allocated already', has_stat, message)
      return
    end if
    d%base = address_in(try_allocate(max(set_strides(d), 1_8)))
    if (d%base == 0) then
      status = failure(no_memory, 'the device''s heap is too small', has_stat, message)
    else
      status = 0
      call initialize(d)
    end if
  end function

  integer(4) function allocate_array(d, queue, has_stat, message, file, line, copier) &
      bind(c, name='_FortranAAllocatableAllocate')
    type(descriptor) :: d
    logical(c_bool), value :: has_stat
    type(descriptor), optional :: message
    type(*) :: queue, file, copier
    integer(4), value :: line
    allocate_array = allocate_variable(d, has_stat, message)
  end function

  integer(4) function allocate_pointer(d, has_stat, message, file, line, copier) &
      bind(c, name='_FortranAPointerAllocate')
    type(descriptor) :: d
    logical(c_bool), value :: has_stat
    type(descriptor), optional :: message
    type(*) :: file, copier
    integer(4), value :: line
    allocate_pointer = allocate_variable(d, has_stat, message)
  end function

  integer(4) function allocate_from(d, source, has_stat, message, file, line) result(status) &
      bind(c, name='_FortranAAllocatableAllocateSource')
    type(descriptor) :: d, source
    logical(c_bool), value :: has_stat
    type(descriptor), optional :: message
    type(*) :: file
    integer(4), value :: line
    status = allocate_variable(d, has_stat, message)
    if (status == 0) call assign_elements(d, source)
  end function

  integer(4) function deallocate_array(d, has_stat, message, file, line) result(status) &
      bind(c, name='_FortranAAllocatableDeallocate')
    type(descriptor) :: d
    logical(c_bool), value :: has_stat
    type(descriptor), optional :: message
    type(*) :: file
    integer(4), value :: line
    status = 0
    if (d%base == 0) status = failure(not_allocated, 'the variable is not allocated', has_stat, message)
    call deallocate_data(d)
  end function

  integer(4) function deallocate_pointer(d, has_stat, message, file, line) &
      bind(c, name='_FortranAPointerDeallocate')
    type(descriptor) :: d
    logical(c_bool), value :: has_stat
    type(descriptor), optional :: message
    type(*) :: file
    integer(4), value :: line
    deallocate_pointer = deallocate_array(d, has_stat, message, file, line)
  end function

  subroutine set_array_bounds(d, k, lower, upper) bind(c, name='_FortranAAllocatableSetBounds')
    type(descriptor) :: d
    integer(4), value :: k
    integer(8), value :: lower, upper
    if (d%base == 0) call set_bounds(d, k + 1, lower, upper - lower + 1)
  end subroutine

  subroutine set_pointer_bounds(d, k, lower, upper) bind(c, name='_FortranAPointerSetBounds')
    type(descriptor) :: d
    integer(4), value :: k
    integer(8), value :: lower, upper
    call set_bounds(d, k + 1, lower, upper - lower + 1)
  end subroutine

  subroutine apply_mold(d, mold, rank) bind(c, name='_FortranAAllocatableApplyMold')
    type(descriptor) :: d, mold
    integer(4), value :: rank
    if (d%base /= 0) return
    call take_type(d, mold)
    call copy_bounds(d, mold)
  end subroutine

  subroutine set_length(d, length, kind, rank, corank) &
      bind(c, name='_FortranAAllocatableInitCharacterForAllocate')
    type(descriptor) :: d
    integer(8), value :: length
    integer(4), value :: kind, rank, corank
    if (d%base == 0) d%size = max(length, 0_8)*kind
  end subroutine

  integer(4) function move(to, from, type, has_stat, message, file, line) &
      bind(c, name='_FortranAMoveAlloc')
    type(descriptor) :: to, from
    type(*) :: type, message, file
    logical(c_bool), value :: has_stat
    integer(4), value :: line
    move = 0
    if (loc(to) == loc(from)) return
    call deallocate_data(to)
    call take_type(to, from)
    call copy_bytes(loc(to%dim), loc(from%dim), 24_8*from%rank)
    to%base = from%base
    from%base = 0
  end function
end module
