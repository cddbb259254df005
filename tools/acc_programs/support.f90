! What all generated cases use. It has no directive, and is built once by plain Flang.
module support
  implicit none
  type record
    integer :: key, val
    integer :: factor = 7
  end type
contains
  ! The argument, which the optimizer of another file cannot know.
  pure integer function opaque(x)
    integer, value :: x
    opaque = x
  end function

  subroutine fill(a, n, seed)
    integer, value :: n, seed
    integer :: a(n), i, state
    state = seed
    do i = 1, n
      state = modulo(state*75 + 74, 65537)
      a(i) = modulo(state, 1009)
    end do
  end subroutine

  subroutine show(name, x)
    character(*) :: name
    integer, value :: x
    write (*, '(1x,a,"=",i0)', advance='no') name, x
  end subroutine

  subroutine show_array(name, a, n)
    character(*) :: name
    integer, value :: n
    integer :: a(n), i
    integer(8) :: checksum
    checksum = n
    do i = 1, n
      checksum = modulo(checksum*31 + a(i), 1000000007_8)
    end do
    call show(name, int(checksum))
  end subroutine
end module
