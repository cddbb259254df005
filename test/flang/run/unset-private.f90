! A private scalar that is only read keeps its outer value.
! RUN: %like-serial %s %t -O2 2> %t.err
! RUN: FileCheck %s < %t.err && grep 'warning:' %t.err | count 4

program unset
  implicit none
  integer :: a(6, 5, 4), i, j, k, base, t
  base = 1000
  do k = 1, 4
    ! CHECK-DAG: warning: 'k' is private, but is read and never set here; it keeps its outer value
    ! CHECK-DAG: warning: 'base' is private
    !$acc parallel loop private(i, j, k, base)
    do j = 1, 5
      ! CHECK-DAG: warning: 'j' is private
      ! CHECK-DAG: warning: 'k' is private
      !$acc loop private(i, j, k, t)
      do i = 1, 6
        t = tens(j)
        a(i, j, k) = base + 100*k + t + i
      end do
    end do
  end do
  print *, a
contains
  integer function tens(n)
    !$acc routine seq
    integer :: n
    tens = 10*n
  end function
end program
