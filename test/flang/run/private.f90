! RUN: %like-serial %s %t -O2
! RUN: %like-serial %s %t -g

program private
  implicit none
  type point
    integer :: x = 1, y(2)
  end type
  integer, parameter :: n = 2000
  integer :: out(n), i, temporary, work(-1:1)
  integer, allocatable :: heap(:, :)
  type(point) :: p, q

  !$acc parallel loop
  do i = 1, n
    temporary = i*i
    block
      integer :: local(3)
      local = temporary
      out(i) = sum(local)
    end block
  end do
  call show

  allocate(heap(0:1, 3:4))
  q = point(5, [6, 7])
  !$acc parallel loop private(work, heap, p) firstprivate(q)
  do i = 1, n
    work = [i, 2*i, 3*i]; heap = i; heap(1, 4) = 1
    p = q; p%y(2) = i
    out(i) = work(-1) + work(1) + sum(heap) + p%x + sum(p%y)
  end do
  call show

  ! One thread has one copy for all its iterations.
  !$acc serial loop private(heap, p)
  do i = 1, n
    if (i == 1) heap = 0
    if (i == 1) p%x = 0
    heap = heap + 1; p%x = p%x + 2
    out(i) = heap(1, 3) + p%x
  end do
  call show

  call through_cray_pointer
  call sized(work, 3, 9)
  call sized(work(::2), 2)
contains
  subroutine show
    print *, sum(int(out, 8)*[(mod(i, 7), i = 1, n)])
  end subroutine

  subroutine through_cray_pointer
    integer :: pointee(1), i, k
    pointer (address, pointee)
    out = 0
    !$acc parallel loop private(address)
    do i = 1, n
      address = loc(out(i))
      do k = 1, 500
        pointee(1) = pointee(1) + i
      end do
    end do
    call show
  end subroutine

  subroutine sized(assumed, m, extra)
    integer :: assumed(:), m, automatic(2:m + 1), i
    integer, optional :: extra
    !$acc parallel loop private(assumed, automatic) firstprivate(extra)
    do i = 1, n
      assumed = i; automatic = 2*assumed
      out(i) = sum(assumed) + automatic(m + 1)
      if (present(extra)) out(i) = out(i) + extra
    end do
    call show
  end subroutine
end program
