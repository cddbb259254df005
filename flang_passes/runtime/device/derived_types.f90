! Default values, copying and freeing, for values that may have allocatable components.
module device_derived_types
  use device_descriptors
  implicit none

  ! The descriptions that Flang makes, as its module __fortran_type_info lays them out.
  type :: type_value
    integer(8) :: genre, value
  end type

  type :: procedure_component
    character(:), pointer :: name
    integer(8) :: offset, initial
  end type

  type :: component
    character(:), pointer :: name
    integer(1) :: genre, category, kind, rank
    integer(8) :: offset
    type(type_value) :: length
    type(derived_type), pointer :: derived
    type(type_value), pointer :: length_parameters(:), bounds(:, :)
    integer(8) :: initial
  end type

  type :: derived_type
    type(type_value), pointer :: bindings(:)
    character(:), pointer :: name
    integer(8) :: size
    type(derived_type), pointer :: uninstantiated
    integer(8), pointer :: kind_parameters(:), length_kinds(:)
    type(component), pointer :: components(:)
    type(procedure_component), pointer :: procedures(:)
    type(type_value), pointer :: special_bindings(:)
    integer(4) :: special_bits
    integer(1) :: has_parent, no_initialization, no_destruction, no_finalization, no_assignment
  end type

  integer(1), parameter :: data_genre = 1, allocatable_genre = 3, explicit_value = 2
  enum, bind(c)
    enumerator :: integer_category, unsigned_category, real_category, complex_category
    enumerator :: character_category, logical_category, derived_category
  end enum
contains
  integer(8) function type_of_component(c)
    type(component) :: c
    type_of_component = 0
    if (associated(c%derived)) type_of_component = loc(c%derived)
  end function

  integer(8) function element_size(c)
    type(component) :: c
    select case (c%category)
    case (derived_category)
      element_size = 0
      if (associated(c%derived)) element_size = c%derived%size
    case (character_category)
      element_size = merge(c%kind*c%length%value, 0_8, iand(c%length%genre, 255_8) == explicit_value)
    case default
      element_size = merge(2_1, c%kind, c%kind == 3)*merge(2, 1, c%category == complex_category)
    end select
  end function

  integer(1) function type_code(c)
    type(component) :: c
    integer(1) :: step
    step = int(trailz(c%kind), 1)
    select case (c%category)
    case (integer_category, unsigned_category); type_code = int8_code + step
    case (real_category); type_code = float_code + step - 2_1
    case (complex_category); type_code = float_complex_code + step - 2_1
    case (character_category); type_code = merge(char_code, struct_code + step, step == 0)
    case (logical_category); type_code = merge(bool_code, 12_1 + step, step == 0)
    case default; type_code = struct_code
    end select
  end function

  ! Of a component that is neither a pointer nor allocatable.
  integer(8) function elements_of_component(c) result(count)
    type(component) :: c
    integer :: k
    count = 1
    do k = 0, c%rank - 1
      associate (first => lbound(c%bounds, 1), column => lbound(c%bounds, 2) + k)
        count = count*max(c%bounds(first + 1, column)%value - c%bounds(first, column)%value + 1, 0_8)
      end associate
    end do
  end function

  integer(8) function component_size(c)
    type(component) :: c
    if (c%genre == data_genre) then
      component_size = element_size(c)*elements_of_component(c)
    else
      component_size = 24*(c%rank + 1) + merge(16, 0, c%category == derived_category)
    end if
  end function

  ! Whether a type has allocatable components, at any depth.
  logical function owns_memory(type)
    integer(8), value :: type
    type(derived_type), pointer :: t
    call c_f_pointer(pointer_to(type), t)
    owns_memory = .false.
    if (type /= 0) owns_memory = t%no_destruction == 0
  end function

  recursive subroutine initialize_value(value, type)
    integer(8), value :: value, type
    type(derived_type), pointer :: t
    type(descriptor) :: d
    integer(8) :: k, i
    pointer (address, d)
    call c_f_pointer(pointer_to(type), t)
    if (t%no_initialization /= 0) return
    do k = lbound(t%components, 1), ubound(t%components, 1)
      associate (c => t%components(k))
        address = value + c%offset
        if (c%initial /= 0) then
          call copy_bytes(address, c%initial, component_size(c))
        else if (c%genre /= data_genre) then
          call establish(d, c%rank, type_code(c), element_size(c), type_of_component(c), &
                         merge(allocatable_attribute, pointer_attribute, c%genre == allocatable_genre))
        else if (associated(c%derived)) then
          do i = 0, elements_of_component(c) - 1
            call initialize_value(address + i*c%derived%size, loc(c%derived))
          end do
        end if
      end associate
    end do
    if (.not. associated(t%procedures)) return
    do k = lbound(t%procedures, 1), ubound(t%procedures, 1)
      call set_integer(value + t%procedures(k)%offset, 8_8, t%procedures(k)%initial)
    end do
  end subroutine

  subroutine initialize(d)
    type(descriptor) :: d
    integer(8) :: i
    if (type_of(d) == 0) return
    do i = 0, elements(d) - 1
      call initialize_value(element(d, i), type_of(d))
    end do
  end subroutine

  recursive subroutine destroy_value(value, type)
    integer(8), value :: value, type
    type(derived_type), pointer :: t
    type(descriptor) :: d
    integer(8) :: k, i
    pointer (address, d)
    call c_f_pointer(pointer_to(type), t)
    if (t%no_finalization == 0) call fail('a GPU cannot call the final procedure of a type')
    do k = lbound(t%components, 1), ubound(t%components, 1)
      associate (c => t%components(k))
        address = value + c%offset
        if (c%genre == allocatable_genre) then
          call deallocate_data(d)
        else if (c%genre == data_genre .and. owns_memory(type_of_component(c))) then
          do i = 0, elements_of_component(c) - 1
            call destroy_value(address + i*c%derived%size, loc(c%derived))
          end do
        end if
      end associate
    end do
  end subroutine

  recursive subroutine destroy(d)
    type(descriptor) :: d
    integer(8) :: i
    if (.not. owns_memory(type_of(d))) return
    do i = 0, elements(d) - 1
      call destroy_value(element(d, i), type_of(d))
    end do
  end subroutine

  recursive subroutine deallocate_data(d)
    type(descriptor) :: d
    if (d%base == 0) return
    call destroy(d)
    call free_memory(d%base)
    d%base = 0
  end subroutine

  recursive subroutine assign_value(to, from, type)
    integer(8), value :: to, from, type
    type(derived_type), pointer :: t
    type(descriptor) :: left, right
    integer(8) :: k, i
    pointer (target, left), (source, right)
    call c_f_pointer(pointer_to(type), t)
    if (t%no_assignment == 0) call fail('a GPU cannot call the defined assignment of a component')
    do k = lbound(t%components, 1), ubound(t%components, 1)
      associate (c => t%components(k))
        target = to + c%offset
        source = from + c%offset
        if (c%genre == allocatable_genre) then
          if (right%base == 0) then
            call deallocate_data(left)
          else
            call reallocate(left, right, .true.)
            call copy_bounds(left, right)
            call assign_elements(left, right)
          end if
        else if (c%genre == data_genre .and. owns_memory(type_of_component(c))) then
          do i = 0, component_size(c) - 1, c%derived%size
            call assign_value(target + i, source + i, loc(c%derived))
          end do
        else
          call copy_bytes(target, source, component_size(c))
        end if
      end associate
    end do
    if (.not. associated(t%procedures)) return
    do k = lbound(t%procedures, 1), ubound(t%procedures, 1)
      call copy_bytes(to + t%procedures(k)%offset, from + t%procedures(k)%offset, 8_8)
    end do
  end subroutine

  ! The two must not overlap.
  recursive subroutine assign_elements(to, from)
    type(descriptor) :: to, from
    integer(8) :: i
    if (.not. owns_memory(type_of(to))) then
      call copy_elements(to, from)
      return
    end if
    do i = 0, elements(to) - 1
      call assign_value(element(to, i), element(from, i), type_of(to))
    end do
  end subroutine

  subroutine copy_elements(to, from)
    type(descriptor) :: to, from
    integer(8) :: i
    do i = 0, elements(to) - 1
      call copy_padded(element(to, i), to, element(from, i), from%size)
    end do
  end subroutine

  ! Copies to an element of `to`. A string is cut, or padded with blanks.
  subroutine copy_padded(address, to, source, size)
    integer(8), value :: address, source, size
    type(descriptor) :: to
    integer(8) :: at
    call copy_bytes(address, source, min(to%size, size))
    if (character_size(to) == 0) return
    do at = size, to%size - 1, character_size(to)
      call set_integer(address + at, character_size(to), 32_8)
    end do
  end subroutine

  ! Allocates `to` like `from`, unless it is so already. With `any_type`, it takes the dynamic
  ! type or the length too.
  recursive subroutine reallocate(to, from, any_type)
    type(descriptor) :: to, from
    logical, value :: any_type
    logical :: differs
    integer :: k
    if (to%base /= 0) then
      differs = any_type .and. (to%size /= from%size .or. to%type /= from%type)
      do k = 1, from%rank
        differs = differs .or. to%dim(k)%extent /= from%dim(k)%extent
      end do
      if (.not. differs .and. (.not. any_type .or. type_of(to) == type_of(from))) return
      call deallocate_data(to)
    end if
    if (any_type) call take_type(to, from)
    call copy_bounds(to, from)
    call allocate_data(to)
    if (owns_memory(type_of(to))) call initialize(to)
  end subroutine

  subroutine take_type(to, from)
    type(descriptor) :: to, from
    to%size = from%size
    to%type = from%type
    if (btest(to%extra, 0)) to%dim(to%rank + 1)%lower = type_of(from)
  end subroutine
end module
