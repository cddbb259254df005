! Both reference counts, and clauses of one directive that name the same data.
! RUN: %for-gpu %s -o %t && flang-py-sim %t | FileCheck %s
program counts
  use openacc
  implicit none
  character(*), parameter :: row = '(a, 1x, l1, *(1x, i0))'
  integer, parameter :: constants(3) = [7, 8, 9]
  integer :: a(3), b(6), i

  a = 1
  !$acc enter data copyin(a)
  call acc_create(a)
  call add(a, [1, 1, 1], 3)
  !$acc exit data copyout(a)
  ! CHECK: dynamic T 1 1 1{{$}}
  print row, 'dynamic', acc_is_present(a), a
  call acc_copyin(a)
  !$acc data present(a)
  call acc_delete_finalize(a)
  ! CHECK-NEXT: structured T 1 1 1{{$}}
  print row, 'structured', acc_is_present(a), a
  !$acc enter data create(a)
  !$acc end data
  call acc_copyout(a(1), 12_8)
  ! CHECK-NEXT: last F 2 2 2{{$}}
  print row, 'last', acc_is_present(a), a

  ! The copy of a constant is not written back.
  !$acc parallel loop copy(constants)
  do i = 1, 3
    a(i) = a(i) + constants(i)
  end do
  ! CHECK-NEXT: constant F 9 10 11{{$}}
  print row, 'constant', acc_is_present(a), a

  b = [(i, i = 1, 6)]
  call dot(b(1:4), b(3:6), a(1))
  ! CHECK-NEXT: overlapping F 50{{$}}
  print row, 'overlapping', acc_is_present(b(3)), a(1)

  !$acc parallel loop copyin(b(1:2)) copyout(b(5:6))
  do i = 1, 2
    b(i + 4) = 10*b(i)
  end do
  ! CHECK-NEXT: apart F 1 2 3 4 10 20{{$}}
  print row, 'apart', acc_is_present(b(1)), b

  !$acc serial copyout(zero: a)
  a(2) = a(2) + 5
  !$acc end serial
  ! CHECK-NEXT: zero F 0 5 0{{$}}
  print row, 'zero', acc_is_present(a), a

  call add(b(1:0), b(1:0), 0)
contains
  subroutine add(x, y, n)
    integer :: n, x(n), i
    integer, intent(in) :: y(n)
    !$acc parallel loop
    do i = 1, n
      x(i) = x(i) + y(i)
    end do
  end subroutine

  subroutine dot(x, y, total)
    integer :: x(4), y(4), total, i
    total = 0
    !$acc parallel loop copyin(x, y) reduction(+:total)
    do i = 1, 4
      total = total + x(i)*y(i)
    end do
  end subroutine
end program
