! The optimizer sees that a recipe and the code around it use the same memory.
! RUN: %like-serial %s %t -O2

module aliasing
  integer :: global(0:4), sums(0:4)
contains
  subroutine originals(given, k, offload)
    integer :: given(:), out(2), i, k
    logical :: offload
    global = k; sums = 1; given = 2
    !$acc serial firstprivate(global) reduction(+:sums, given)
    do i = 1, 4
      sums(i) = sums(i) + global(k)
      given(k) = given(k) + i
    end do
    !$acc end serial
    out = [sums(k), given(2)]
    global = 5
    !$acc parallel loop if(offload) firstprivate(global) reduction(+:sums)
    do i = 1, 4
      sums(i) = sums(i) + global(k)
    end do
    print *, out, sums(k)
  end subroutine

  subroutine targets(k)
    integer, target :: plain(4), shifted(0:4), part(4), total(0:4), one
    integer, allocatable, target :: heap(:)
    integer, pointer :: p, linked(:)
    integer :: out(6), k
    allocate(linked(4))
    plain = 1; shifted = 2; part = 3; heap = [4, 4, 4]; one = 5; total = 6; linked = 7
    !$acc serial firstprivate(plain, shifted, part(1:3), heap, one, linked) reduction(+:total) private(p)
    p => plain(k); p = p + 10; out(1) = plain(2) + plain(k + 1)
    p => shifted(k); p = p + 10; out(2) = shifted(2) + shifted(k + 1)
    p => part(k); p = p + 10; out(3) = part(2) + part(k + 1)
    p => heap(k); p = p + 10; out(4) = heap(2) + heap(k + 1)
    p => linked(k); p = p + 10; out(5) = linked(2) + linked(k + 1)
    p => one; p = p + 10; out(6) = one
    p => total(k); p = p + 10
    !$acc end serial
    print *, out, total
  end subroutine
end module

program private_aliasing
  use aliasing
  integer :: row(3)
  call originals(row, 2 + command_argument_count(), .false.)
  call targets(2 + command_argument_count())
end program
