! Flang's runtime for assignment, and for the copies of arguments.
module device_assignment
  use device_derived_types
  implicit none
contains
  logical function overlap(a, b)
    type(descriptor) :: a, b
    overlap = .false.
    if (a%base == 0 .or. elements(a) == 0 .or. elements(b) == 0) return
    overlap = edge(a, -1) < edge(b, 1) + b%size .and. edge(b, -1) < edge(a, 1) + a%size
  end function

  ! The address of the lowest element, or with a positive direction of the highest.
  integer(8) function edge(d, direction)
    type(descriptor) :: d
    integer, value :: direction
    integer :: k
    edge = d%base
    do k = 1, d%rank
      if (d%dim(k)%stride*direction > 0) edge = edge + (d%dim(k)%extent - 1)*d%dim(k)%stride
    end do
  end function

  subroutine assign_with(to, from, any_type)
    type(descriptor) :: to, from
    logical, value :: any_type
    type(descriptor) :: copy
    ! The source may lie in an allocatable component of the target.
    if (overlap(to, from) .or. (to%base /= 0 .and. owns_memory(type_of(to)))) then
      call establish_like(copy, from, from%rank)
      call assign_apart(copy, from, .false.)
      call assign_apart(to, copy, any_type)
      call deallocate_data(copy)
    else
      call assign_apart(to, from, any_type)
    end if
  end subroutine

  subroutine assign_apart(to, from, any_type)
    type(descriptor) :: to, from
    logical, value :: any_type
    if (to%attribute == allocatable_attribute) call reallocate(to, from, any_type)
    if (from%rank > 0 .and. elements(to) /= elements(from)) &
      call fail('the two sides of an array assignment differ in size')
    call assign_elements(to, from)
  end subroutine

  subroutine assign(to, from, file, line) bind(c, name='_FortranAAssign')
    type(descriptor) :: to, from
    type(*) :: file
    integer(4), value :: line
    call assign_with(to, from, character_size(to) > 0)
  end subroutine

  subroutine assign_fixed_length(to, from, file, line) &
      bind(c, name='_FortranAAssignExplicitLengthCharacter')
    type(descriptor) :: to, from
    type(*) :: file
    integer(4), value :: line
    call assign_with(to, from, .false.)
  end subroutine

  subroutine assign_polymorphic(to, from, file, line) bind(c, name='_FortranAAssignPolymorphic')
    type(descriptor) :: to, from
    type(*) :: file
    integer(4), value :: line
    call assign_with(to, from, .true.)
  end subroutine

  subroutine assign_temporary(to, from, file, line) bind(c, name='_FortranAAssignTemporary')
    type(descriptor) :: to, from
    type(*) :: file
    integer(4), value :: line
    if (to%base /= 0 .and. owns_memory(type_of(to))) call initialize(to)
    call assign_apart(to, from, to%base == 0)
  end subroutine

  subroutine copy_in(copy, variable, file, line) bind(c, name='_FortranACopyInAssign')
    type(descriptor) :: copy, variable
    type(*) :: file
    integer(4), value :: line
    call copy_descriptor(copy, variable)
    copy%attribute = allocatable_attribute
    call allocate_data(copy)
    call copy_elements(copy, variable)
  end subroutine

  subroutine copy_out(variable, copy, file, line) bind(c, name='_FortranACopyOutAssign')
    type(descriptor), optional :: variable
    type(descriptor) :: copy
    type(*) :: file
    integer(4), value :: line
    if (present(variable)) call copy_elements(variable, copy)
    call free_memory(copy%base)
  end subroutine

  subroutine shallow_copy(to, from, file, line) bind(c, name='_FortranAShallowCopyDirect')
    type(descriptor) :: to, from
    type(*) :: file
    integer(4), value :: line
    call copy_elements(to, from)
  end subroutine

  subroutine initialize_variable(d, file, line) bind(c, name='_FortranAInitialize')
    type(descriptor) :: d
    type(*) :: file
    integer(4), value :: line
    call initialize(d)
  end subroutine

  subroutine destroy_variable(d) bind(c, name='_FortranADestroy')
    type(descriptor) :: d
    if (d%base /= 0) call destroy(d)
  end subroutine

  subroutine destroy_temporary(d) bind(c, name='_FortranADestroyWithoutFinalization')
    type(descriptor) :: d
    if (d%base /= 0) call destroy(d)
  end subroutine
end module
