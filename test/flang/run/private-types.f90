! Private copies have the length, the bounds and the default values of their originals.
! RUN: %like-serial %s %t -O2 2>&1 | count 0

module kinds
  type inner
    integer :: seven = 7
  end type
  type settings
    type(inner) :: parts(2)
    integer, pointer :: link => null()
    integer :: input
  end type
contains
  subroutine defaults(assumed, any, maybe)
    type(settings) :: assumed(:), one, fixed(0:1), many(2000)
    class(inner) :: any(:)
    type(settings), optional :: maybe
    type(settings), allocatable :: heap(:), none(:)
    integer :: out(8), i
    allocate(heap(3:4))
    !$acc parallel loop private(assumed, any, maybe, one, fixed(1:1), many, heap, none)
    do i = 1, 8
      one%input = i
      out(i) = one%input*one%parts(2)%seven + fixed(1)%parts(1)%seven + heap(4)%parts(1)%seven &
        + assumed(2)%parts(2)%seven + many(2000)%parts(2)%seven + any(2)%seven
      if (associated(one%link) .or. allocated(none)) out(i) = -1
      if (present(maybe)) out(i) = out(i) + maybe%parts(1)%seven
    end do
    print *, out
  end subroutine

  subroutine strings(given, wide, maybe)
    character(*) :: given(2:)
    character(*, 4) :: wide(:)
    character(*), optional :: maybe(:)
    character(:), allocatable :: names(:)
    character(:, 4), pointer :: linked(:)
    integer :: out(8), i
    allocate(character(3) :: names(0:1))
    allocate(character(2, 4) :: linked(-1:0))
    names(:) = ['abc', 'def']; linked = [4_'gh', 4_'ij']
    !$acc parallel loop firstprivate(names, linked, given(3:4), wide, maybe)
    do i = 1, 8
      names(0)(1:1) = achar(i)
      out(i) = iachar(names(1)(3:3)) + iachar(names(0)(1:1)) + ichar(linked(0)(2:2)) &
        + iachar(given(4)(2:2)) + ichar(wide(2)(2:2)) + 1000*len(linked) + 10000*len(wide)
      if (present(maybe)) out(i) = out(i) + iachar(maybe(2)(1:1))
    end do
    print *, out
  end subroutine

  subroutine small_logicals()
    logical(1) :: same(-2:1)
    same = .false.
    !$acc parallel loop reduction(.eqv.:same)
    do i = 1, 9
      same(0) = same(0) .eqv. i /= 7
    end do
    print *, same
  end subroutine

  subroutine alike()
    real(2) :: half
    real(3) :: brain
    integer, volatile :: watched, row(3), unnamed
    integer :: plain, other(3), out(8), i
    half = 1.5; brain = 300; watched = 3; plain = 4; row = 5; other = 6; unnamed = 7
    !$acc parallel loop firstprivate(half, brain, plain, watched, other, row)
    do i = 1, 8
      out(i) = i*plain + watched + row(2) + other(3) + unnamed + transfer(half, 0_2) + transfer(brain, 0_2)
    end do
    print *, out
  end subroutine
end module

program private_types
  use kinds
  type(settings) :: several(2), one
  type(inner) :: any(2)
  call defaults(several, any)
  call defaults(several, any, one)
  call strings(['kl', 'mn', 'op'], [4_'qr', 4_'st'])
  call strings(['kl', 'mn', 'op'], [4_'qr', 4_'st'], ['u', 'v'])
  call small_logicals
  call alike
end program
