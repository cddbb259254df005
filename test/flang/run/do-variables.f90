! The variable of a DO loop in a construct is private to the thread, and keeps its last value there.
! RUN: %like-serial %s %t -O2

module indices
  integer :: saved
  !$acc declare create(saved)
contains
  subroutine count_up(a)
    !$acc routine gang
    integer :: a(:), i
    !$acc loop gang
    do i = 1, size(a)
      a(i) = 0
      do saved = 1, 50
        call add(a(i), saved)
      end do
    end do
  end subroutine

  subroutine add(total, term)
    !$acc routine seq
    integer :: total, term
    total = total + term
  end subroutine

  integer function after_orphan(n)
    !$acc routine seq
    !$acc loop seq
    do k = 1, n, 2
    end do
    after_orphan = k
  end function
end module

program do_variables
  use indices
  implicit none
  integer, parameter :: n = 20000
  integer :: a(n), b(4), i, j, k, last

  ! Read on the next trip of a DO, a DO WHILE and a GOTO.
  !$acc serial
  j = 0
  do k = 1, 4
    b(k) = j
    do j = k, 7, 2
    end do
  end do
  !$acc end serial
  print *, b
  !$acc serial
  j = 0; k = 1
  do while (k <= 4)
    b(k) = j
    do j = 9, k, -3
    end do
    k = k + 1
  end do
  !$acc end serial
  print *, b
  !$acc kernels
  j = 1
  do k = 1, 4
    b(k) = 0
    do j = j, 3*k
      b(k) = b(k) + j
    end do
  end do
  !$acc end kernels
  print *, b

  !$acc parallel loop
  do i = 1, n
    j = 1
    a(i) = 0
    do k = 1, 3
      a(i) = a(i) + j
      do j = 1, mod(i, 5) + k
      end do
    end do
  end do
  print *, sum(a)

  !$acc parallel loop
  do i = 1, n
    !$acc loop seq
    do j = 1, 20
      if (j > mod(i, 30)) exit
    end do
    a(i) = j
  end do
  print *, sum(a)

  ! A loop with a jump, whose variable has a data clause.
  !$acc data copy(j)
  !$acc parallel loop
  do i = 1, n
    a(i) = 0
    do j = 1, 100
      if (j > mod(i, 60)) exit
      call add(a(i), j)
    end do
    a(i) = a(i) + j
  end do
  !$acc end data
  print *, sum(a)

  !$acc parallel
  call count_up(a)
  !$acc end parallel
  print *, sum(a), after_orphan(6)

  !$acc serial copyout(last, b)
  do last = 1, 4
    b(last) = 0
  end do
  !$acc end serial
  print *, last, b
end program
