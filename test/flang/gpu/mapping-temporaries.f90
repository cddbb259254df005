! Memory that one thread allocates for its gang is freed once, and after its last use.
! RUN: %like-serial %s %t
! RUN: %like-serial %s %t -Xfir-opt --verify-each
module temporaries_m
  implicit none
contains
  subroutine spread_out(whole, packed)
    !$acc routine gang
    integer :: whole(100), i
    integer, intent(in) :: packed(10)
    !$acc loop gang vector
    do i = 1, 100
      whole(i) = i + sum(packed)
    end do
  end subroutine

  ! The private pointer of a routine's loop needs no map.
  integer function by_pointer(n)
    !$acc routine seq
    integer :: n, j
    integer, target :: parts(4)
    integer, pointer :: p
    nullify(p)
    !$acc loop seq private(p)
    do j = 1, 4
      p => parts(j)
      p = j*n
    end do
    by_pointer = sum(parts)
  end function

  subroutine pass_section(whole, section)
    integer :: whole(100), section(:)
    !$acc parallel
    call spread_out(whole, section)
    !$acc end parallel
  end subroutine
end module

program temporaries
  use temporaries_m
  implicit none
  integer :: whole(100), source(20), total, i, j
  integer, allocatable :: own(:)
  source = [(i, i = 1, 20)]
  call pass_section(whole, source(1:20:2))
  print *, sum(whole)

  allocate(own(4))
  total = 0
  !$acc parallel firstprivate(total) private(own)
  !$acc loop worker reduction(+:total)
  do j = 1, 10
    total = total + source(j)
  end do
  own = total
  !$acc loop gang worker
  do i = 1, 100
    whole(i) = own(3) + by_pointer(i)
  end do
  !$acc end parallel
  print *, sum(whole)
end program
