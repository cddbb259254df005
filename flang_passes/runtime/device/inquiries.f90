! The inquiry functions and pointer association that Flang leaves to its runtime.
module device_inquiries
  use device_derived_types
  implicit none
contains
  integer(8) function whole_size(d, file, line) bind(c, name='_FortranASize')
    type(descriptor) :: d
    type(*) :: file
    integer(4), value :: line
    whole_size = elements(d)
  end function

  integer(8) function extent(d, k, file, line) bind(c, name='_FortranASizeDim')
    type(descriptor) :: d
    type(*) :: file
    integer(4), value :: k, line
    extent = d%dim(k)%extent
  end function

  integer(8) function lower_bound(d, k, file, line) bind(c, name='_FortranALboundDim')
    type(descriptor) :: d
    type(*) :: file
    integer(4), value :: k, line
    lower_bound = merge(d%dim(k)%lower, 1_8, d%dim(k)%extent > 0)
  end function

  logical(c_bool) function is_adjacent_up_to(d, last) bind(c, name='_FortranAIsContiguousUpTo')
    type(descriptor) :: d
    integer(4), value :: last
    integer(8) :: bytes
    integer :: k
    is_adjacent_up_to = .true.
    bytes = d%size
    do k = 1, min(last, int(d%rank))
      if (d%dim(k)%stride /= bytes .and. d%dim(k)%extent /= 1) is_adjacent_up_to = .false.
      bytes = bytes*d%dim(k)%extent
    end do
    if (bytes == 0) is_adjacent_up_to = .true.
  end function

  logical(c_bool) function is_adjacent(d) bind(c, name='_FortranAIsContiguous')
    type(descriptor) :: d
    is_adjacent = is_adjacent_up_to(d, int(d%rank))
  end function

  logical(c_bool) function points_to(p, target) bind(c, name='_FortranAPointerIsAssociatedWith')
    type(descriptor) :: p
    type(descriptor), optional :: target
    integer :: k
    points_to = p%base /= 0
    if (.not. present(target)) return
    points_to = p%base /= 0 .and. p%base == target%base .and. p%rank == target%rank &
                .and. p%size == target%size .and. (p%size > 0 .or. p%type == struct_code)
    if (.not. points_to) return
    do k = 1, p%rank
      associate (a => p%dim(k), b => target%dim(k))
        if (a%extent == 0 .or. a%extent /= b%extent) points_to = .false.
        if (a%extent > 1 .and. a%stride /= b%stride) points_to = .false.
      end associate
    end do
  end function

  ! A type's first component is its parent, if it has one.
  logical(c_bool) function is_of_class(d, ancestor) bind(c, name='_FortranAClassIs')
    type(descriptor) :: d
    type(*) :: ancestor(*)
    type(derived_type), pointer :: t
    integer(8) :: type
    type = type_of(d)
    do while (type /= 0 .and. type /= loc(ancestor))
      call c_f_pointer(pointer_to(type), t)
      type = 0
      if (t%has_parent /= 0) type = type_of_component(t%components(lbound(t%components, 1)))
    end do
    is_of_class = type /= 0
  end function

  ! Flang calls this for each use of a Cray pointer, so it must use none.
  subroutine point_to_scalar(p, target) bind(c, name='_FortranAPointerAssociateScalar')
    type(descriptor) :: p
    type(*) :: target(*)
    p%base = loc(target)
  end subroutine
end module
