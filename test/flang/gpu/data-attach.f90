! Each side keeps its own address in an attached pointer.
! RUN: %for-gpu %s -o %t && flang-py-sim %t | FileCheck %s
program attach
  use openacc
  implicit none
  character(*), parameter :: row = '(a, *(1x, i0))'
  type :: cell
    integer :: before
    integer, allocatable :: own(:)
    integer, pointer :: other(:)
    integer :: after
  end type
  type(cell) :: cells(2)
  integer, target :: small(2), large(2)
  integer :: k

  small = [1, 2]
  large = [100, 200]
  !$acc enter data copyin(small, large)
  do k = 1, 2
    cells(k)%own = [10*k, 20*k]
    cells(k)%other => small
  end do
  !$acc enter data create(cells)
  do k = 2, 1, -1
    !$acc enter data copyin(cells(k)%own) attach(cells(k)%other)
  end do
  cells%before = 3
  cells%after = 4
  !$acc update device(cells)
  call step()
  !$acc update self(cells)
  ! CHECK: parent 15 25 10 20{{$}}
  print row, 'parent', cells%after, cells(1)%own

  call acc_detach(cells(1)%other)
  cells(1)%other => large
  call acc_attach(cells(1)%other)
  ! The count keeps it attached.
  !$acc data attach(cells(1)%other)
  !$acc end data
  call step()
  do k = 1, 2
    !$acc exit data copyout(cells(k)%own) detach(cells(k)%other)
  end do
  !$acc exit data copyout(cells)
  ! CHECK-NEXT: children 16 20 26 40 128 49 100 1{{$}}
  print row, 'children', cells(1)%own, cells(2)%own, cells%after, (cells(k)%other(1), k = 1, 2)
contains
  subroutine step()
    integer :: i
    !$acc parallel loop present(cells)
    do i = 1, 2
      cells(i)%after = cells(i)%after + cells(i)%own(1) + cells(i)%other(1)
      cells(i)%own(1) = cells(i)%own(1) + cells(i)%before
    end do
  end subroutine
end program
