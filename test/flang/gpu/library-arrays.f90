! Array and character intrinsics, assignment and allocation in device code.
! RUN: %like-serial %s %t
module work
  implicit none
  type inner
    integer :: id = 7
    real(8) :: weights(2, 2) = 0.5
  end type
  type outer
    character(3) :: tag = 'new'
    type(inner) :: parts(2)
    integer, allocatable :: list(:)
    integer, pointer :: nowhere => null()
    complex :: last = (1, 2)
  end type
contains
  subroutine twice(v, n)
    !$acc routine seq
    integer :: n, v(n)
    v = 2*v
  end subroutine

  subroutine arrays(a, m, n)
    !$acc routine seq
    integer, target :: a(:)
    integer :: m(:, :), n, i, order(n)
    integer, pointer :: p(:)
    a(2:) = a(:n - 1)
    a(n:1:-2) = a(::2)
    call twice(a(::3), size(a(::3)))
    order = [(1 + mod(2*i, n), i = 1, n)]
    a(order) = a
    forall (i = 1:n) a(i) = a(n + 1 - i) + i
    where (a > 9) a = a(n:1:-1)
    print *, a, [a(:2), (a(:i), i = 1, n - 4)]
    print *, pack(a, a > 8), pack(m, m > 4, a), unpack(a, m > 2, -1), spread(m(:, 1), 1, n - 5)
    print *, findloc(m, 4), findloc(m, 99), findloc(m, 3, 1), findloc(a, a(3), 1, back=.true.)
    print *, matmul(m, a(:3)), cshift(a, 2), eoshift(a, -1), transpose(m), maxloc(m), sum(m, 1)
    print '(2f10.5)', norm2(real(a)), norm2(dble(m))
    p => a(2::2)
    print *, associated(p, a), associated(p, a(2::2)), is_contiguous(p), size(m, n - 5)
    print *, transfer(a(:2), 0_2, 3), transfer(m, [0_8])
  end subroutine

  subroutine strings(s)
    !$acc routine seq
    character(*) :: s
    character(:), allocatable :: t
    t = trim(s)//'|'//adjustl(s)//'|'//adjustr(s)//'|'//repeat(s(3:4), 2)
    print *, t, len(t), index(s, 'an'), index(s, 'an', .true.), scan(s, 'nb'), verify(s, ' ', .true.)
    t = t(3:5)
    print *, t, s < t, s == '  banana', lge(t, s), max(s, t)
  end subroutine

  subroutine types(n)
    !$acc routine seq
    integer :: n, status, i
    type(outer) :: many(n), one
    type(inner), allocatable :: grown(:), moved(:)
    real, pointer :: p(:)
    many(2)%list = [(i, i = 1, n)]
    one = many(2)
    one%list(1) = -1
    many(3:) = one
    many(2:) = many(:n - 1)
    print *, many(n)%tag, many(n)%parts(2)%id, many(n)%parts(2)%weights, many(n)%last
    print *, allocated(many(2)%list), many(3)%list, many(4)%list, associated(many(1)%nowhere)
    allocate(grown(-1:n), p(n))
    allocate(grown(2), stat=status)
    grown(0)%id = 3
    call move_alloc(grown, moved)
    allocate(grown, source=moved)
    print *, status /= 0, lbound(grown), grown%id, size(p)
    deallocate(p)
  end subroutine
end module

program library
  use work
  implicit none
  integer :: a(7), m(2, 3), i
  character(10) :: word
  a = [(i*i, i = 1, 7)]
  m = reshape([(i, i = 1, 6)], [2, 3])
  word = '  banana'
  !$acc serial
  call arrays(a, m, 7)
  call strings(word)
  call types(4)
  !$acc end serial
end program
