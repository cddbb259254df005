module grids
  implicit none
  type grid
    integer :: columns = 3
  contains
    procedure :: cells => cells_of_grid
  end type
  type, extends(grid) :: padded_grid
    integer :: halo = 2
  contains
    procedure :: cells => cells_of_padded
  end type
contains
  pure integer function cells_of_grid(g)
    class(grid), intent(in) :: g
#ifdef ROUTINES
    !$acc routine seq
#endif
    cells_of_grid = g%columns
  end function

  pure integer function cells_of_padded(g)
    class(padded_grid), intent(in) :: g
#ifdef ROUTINES
    !$acc routine seq
#endif
    cells_of_padded = g%columns + g%halo
  end function
end module
