! Data clauses on derived types in each kind of scope, and on other variables of uncommon types.
module particles
  implicit none
  type :: swarm
    integer :: n
    real(8), allocatable :: x(:, :)
  end type
  type :: series(k)
    integer, kind :: k
    real(k), pointer :: values(:)
  end type
  type :: point
    real(8) :: position(3)
    integer(1) :: kind
  end type
contains
  subroutine move(all, many, any, title, n, rest)
    integer :: n
    type(swarm) :: all(4), many(n)
    class(swarm) :: any
    character(8) :: title
    real :: rest(n, *)
    type(series(8)) :: history
    type(point) :: first(10), second(20)
    !$acc data copy(all, history) copyin(many, any, title, first(2:5), second(2:5)) present(rest)
    !$acc update self(all(2:3), all(1)%x(:, 1)) if_present
    !$acc end data
    !$acc enter data create(zero: first)
    !$acc exit data copyout(first) finalize
  end subroutine
end module

program main
  use particles
  type :: local
    integer, pointer :: p
  end type
  type(local) :: mine
  real, allocatable :: shared(:)
  !$acc enter data copyin(mine)
  block
    type :: inner
      integer, allocatable :: q(:)
    end type
    type(inner) :: nested(2)
    !$acc enter data copyin(nested)
  end block
  call helper
contains
  subroutine helper
    !$acc data copyin(shared) copyout(shared) copy(mine)
    !$acc end data
  end subroutine
end program
