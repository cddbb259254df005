! An internal procedure that a construct calls sees its private copies and its mapped data.
! RUN: %like-serial %s %t -O2
! RUN: %like-serial %s %t -O0

module internal_m
  type point
    integer :: x, y
  end type
contains
  subroutine everything(n, text, shaped, given, absent)
    integer :: n, shaped(0:, :)
    character(*) :: text
    integer, optional :: given(:), absent(:)
    integer :: automatic(-1:n), fixed(2:9), scratch(4), i, j, t, factor, total, shifted
    integer, allocatable :: heap(:), unallocated(:)
    character(3) :: word, words(2)
    type(point) :: origin
    allocate(heap(0:n), source=2)
    automatic = 0; fixed = [(i, i = 2, 9)]; factor = 3
    word = 'xyz'; words = ['abc', 'def']; origin = point(1, 2)

    !$acc parallel loop private(t)
    do i = 1, n
      call set_private()
      automatic(i) = t
    end do
    print *, sum(automatic)

    !$acc parallel loop
    do i = 1, n
      shifted = i + 1
      automatic(i) = twice_shifted()
    end do
    print *, sum(automatic)

    total = 0
    !$acc parallel loop reduction(+:total)
    do i = 1, n
      call accumulate()
    end do
    print *, total

    !$acc parallel loop gang private(scratch, t)
    do i = 1, n
      call fill_scratch()
      !$acc loop vector
      do j = 1, 4
        shaped(j - 1, i) = scratch(j) + t
      end do
    end do
    print *, sum(shaped)

    !$acc serial
    call set_shared()
    !$acc end serial
    print *, factor

    !$acc kernels
    do i = 1, n
      heap(i) = heap(i) + index_and_bounds()
    end do
    !$acc end kernels
    print *, sum(heap)

    !$acc data copy(automatic(1:n))
    call launch()
    !$acc end data
    print *, sum(automatic)
  contains
    subroutine set_private()
      t = i*factor + fixed(3) + heap(0)
    end subroutine
    integer function twice_shifted()
      twice_shifted = 2*shifted
    end function
    subroutine accumulate()
      total = total + i + origin%y
    end subroutine
    subroutine fill_scratch()
      call set_private()
      scratch = [i, 2*i, 3*i, 4*i]
    end subroutine
    subroutine set_shared()
      factor = ichar(text(2:2)) + len(text) + ichar(word(3:3)) + ichar(words(2)(1:1))
      if (present(given)) factor = factor + given(2)
      if (present(absent)) factor = absent(1)
      if (allocated(unallocated)) factor = 0
    end subroutine
    pure integer function index_and_bounds()
      index_and_bounds = i + lbound(automatic, 1) + lbound(shaped, 1) + shaped(0, i)
    end function
    subroutine put(k)
      automatic(k) = factor + k + t
    end subroutine
    subroutine launch()
      integer :: k
      !$acc parallel loop private(t)
      do k = 1, n
        t = 2*k
        call put(k)
      end do
    end subroutine
  end subroutine
end module

program internal
  use internal_m
  integer :: shaped(4, 500), large(20000), small(10), i, step
  call everything(500, 'hello', shaped, [5, 6])
  large = 1; small = 2; step = 3
  !$acc parallel loop
  do i = 1, 20000
    call update()
  end do
  print *, sum(large)
contains
  subroutine update()
    large(i) = large(i) + step*i + small(2)
  end subroutine
end program
