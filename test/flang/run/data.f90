! Memory is shared, so none of these directives changes a result.
! RUN: %like-serial %s %t -O2
! RUN: %like-serial %s %t -g

module state
  implicit none
  integer, allocatable :: field(:)
  integer :: table(3) = [1, 2, 3], linked(2), resident(2)
  !$acc declare create(field) copyin(table) link(linked) device_resident(resident)
  type holder
    integer, pointer :: values(:)
  end type
contains
  subroutine add(a, amount, leave)
    integer :: a(:), i
    integer, optional :: amount
    logical :: leave
    !$acc declare copy(a)
    if (leave) return
    !$acc parallel loop no_create(amount) async(2) wait(1)
    do i = 1, size(a)
      !$acc cache(table)
      if (present(amount)) a(i) = a(i) + amount*table(2)
    end do
    !$acc wait(2) if(size(a) > 0)
  end subroutine
end module

program main
  use state
  implicit none
  type(holder) :: h
  integer :: i, round
  !$acc init
  allocate(field(100), h%values(100))
  field = 1; h%values = 2
  !$acc update device(field) async
  !$acc enter data copyin(h) create(h%values) attach(h%values)
  !$acc data copy(field(2:50)) present(h) if(size(field) > 0)
  do round = 1, 5
    if (round == 4) exit
    !$acc parallel loop if(round > 1) default(present)
    do i = 1, 100
      field(i) = field(i) + h%values(i)
    end do
    !$acc kernels self(round > 2)
    h%values(::2) = round
    !$acc end kernels
  end do
  !$acc end data
  !$acc host_data use_device(field)
  call add(field, 3, .false.)
  call add(field, leave=.false.)
  call add(field, 5, .true.)
  !$acc end host_data
  !$acc update self(field(1:10)) if_present
  !$acc exit data detach(h%values) delete(h) finalize
  print *, sum(field), sum(h%values)
  deallocate(field)
  !$acc shutdown
end program
