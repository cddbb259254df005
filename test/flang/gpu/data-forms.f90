! Variables with gaps, without a descriptor, of a length known at run time, or absent.
! RUN: %for-gpu %s -o %t && flang-py-sim %t | FileCheck %s
program forms
  use openacc
  implicit none
  character(*), parameter :: row = '(a, *(1x, i0))'
  type :: pair
    integer(1) :: tag
    integer :: value
  end type
  type(pair) :: pairs(3)
  integer :: a(3, 4), i
  character(5) :: words(3)

  ! Two rows lie among each other, and the third stays the host's.
  a = reshape([(i, i = 1, 12)], [3, 4])
  !$acc data copy(a(1:1, :))
  a(3, :) = -1
  call combine(a(1, :), a(2, 4:1:-1))
  !$acc end data
  ! CHECK: rows 12 2 -1 12 5 -1 12 8 -1 12 11 -1{{$}}
  print row, 'rows', a

  !$acc enter data copyin(a)
  a = 0
  call combine(a(2, 1:4:2), a(3, 1:2))
  !$acc update self(a(2:2, 2:3))
  !$acc exit data delete(a)
  ! CHECK-NEXT: inside 0 5 7 0{{$}}
  print row, 'inside', a(2, :)

  pairs = [pair(1, 10), pair(2, 20), pair(3, 30)]
  call combine(pairs%value, [1, 2, 3])
  ! CHECK-NEXT: components 1 2 3 11 22 33{{$}}
  print row, 'components', pairs%tag, pairs%value

  a = 1
  call columns(a, 3)
  call columns(a, 3, [10, 20, 30], [100, 200, 300])
  ! CHECK-NEXT: columns 1 1 1 113 223 333 1 1 1{{$}}
  print row, 'columns', a(:, 1:3)

  words = ['alpha', 'bravo', 'delta']
  call mark(words, words(1))
  ! CHECK-NEXT: alpha arava aelta{{$}}
  print '(*(a, :, 1x))', words
  !$acc data copyin(words)
  call fetch(words(2))
  !$acc end data
  ! CHECK-NEXT: alpha xrava aelta{{$}}
  print '(*(a, :, 1x))', words
contains
  subroutine fetch(word)
    character(*) :: word
    !$acc data present(word)
    !$acc serial present(word)
    word(1:1) = 'x'
    !$acc end serial
    !$acc end data
    !$acc update self(word)
  end subroutine

  subroutine combine(x, y)
    integer :: x(:), i
    integer, intent(in) :: y(:)
    !$acc parallel loop copy(x) copyin(y)
    do i = 1, size(x)
      x(i) = x(i) + y(i)
    end do
  end subroutine

  subroutine columns(x, n, fixed, shaped)
    integer :: n, x(n, *), i
    integer, optional :: fixed(n), shaped(:)
    !$acc parallel loop copy(x(:, 2:2)) copyin(fixed, shaped)
    do i = 1, n
      x(i, 2) = x(i, 2) + 1
      if (present(fixed)) x(i, 2) = x(i, 2) + fixed(i)
      if (present(shaped)) x(i, 2) = x(i, 2) + shaped(i)
    end do
  end subroutine

  subroutine mark(list, model)
    character(*) :: list(3), model
    !$acc serial copy(list(2:3)) copyin(model)
    list(2)(5:5) = model(5:5)
    list(2)(1:1) = model(1:1)
    list(3)(1:1) = model(1:1)
    !$acc end serial
  end subroutine
end program
