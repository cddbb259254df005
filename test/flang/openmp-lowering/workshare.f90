! Each kind of statement that workshare allows prints on 4 threads what it prints without OpenMP.
! RUN: %python %S/Inputs/same_output.py lower-workshare %s %t -O0
! RUN: %python %S/Inputs/same_output.py lower-workshare %s %t -O2

module statements
  implicit none
  integer, parameter :: n = 12
  type :: pair
    integer :: left, right
  end type
contains
  elemental integer function blend(x, y)
    integer, intent(in) :: x, y
    blend = 3*x - y
  end function

  subroutine arrays(a, b, v)
    integer :: a(:, :), b(:, :), v(:), s
    !$omp parallel workshare
    a = a + b
    s = mod(sum(a), 7)
    b(2:, :) = b(:n - 1, :) + s
    v = v(n:1:-1) + blend(v, s + 1)
    a(:, 1) = 5
    !$omp end parallel workshare
  end subroutine

  subroutine masks(a, b)
    integer :: a(n, n), b(n, n)
    !$omp parallel workshare
    where (mod(a, 2) == 0)
      a = transpose(a) + 1
      where (b > 3) b = a - b
    elsewhere (mod(a, 3) == 0)
      b = cshift(b, 1, 2)
    elsewhere
      a = -a
    end where
    !$omp end parallel workshare
  end subroutine

  subroutine independent_forall(a, b)
    integer :: a(n, n), b(n, n), i
    !$omp parallel workshare
    forall (i=1:n) a(:, i) = b(:, i)*2
    !$omp end parallel workshare
  end subroutine

  subroutine forall_then_use(a, b, v)
    integer :: a(n, n), b(n, n), v(n), i
    !$omp parallel workshare
    forall (i=1:n) a(:, i) = b(:, i) + i
    v(1) = a(n, n) + a(1, n)
    !$omp end parallel workshare
  end subroutine

  subroutine dependent_forall(a, v)
    integer :: a(n, n), v(n), i
    !$omp parallel workshare
    forall (i=1:n, mod(v(i), 3) /= 0) a(:, i) = a(:, n + 1 - i) + blend(v, i)
    forall (i=1:n) v(i) = v(n + 1 - i) + 1
    forall (i=1:n)
      where (a(:, i) > 4) a(:, i) = a(i, :) - 1
    end forall
    !$omp end parallel workshare
  end subroutine

  subroutine intrinsics(a, b, v)
    integer :: a(n, n), b(n, n), v(n), i
    !$omp parallel workshare
    a = mod(matmul(a + 1, b), 11)
    v = sum(a*2, dim=1) + maxloc(b, 2) + dot_product(v, v + 1)
    b = spread(mod(v, 9), 1, n) + eoshift(a, 1) + count(a > 2)
    v = [(sum(a(:, i) + b(i, :)), i=1, n)] + merge(1, 0, any(a > b, 1))
    v(mod(5*[(i, i=1, n)], n) + 1) = v + 1
    !$omp end parallel workshare
  end subroutine

  subroutine derived(p, v)
    type(pair) :: p(n)
    integer :: v(n)
    !$omp parallel workshare
    p = pair(v(1), v(2))
    p%left = p%right + v
    v = weigh(p, pair(v(3), 2))
    !$omp end parallel workshare
  end subroutine

  elemental integer function weigh(p, w)
    type(pair), intent(in) :: p, w
    weigh = p%left*w%right + w%left
  end function

  subroutine strings(names, prefix)
    character(*) :: names(:), prefix
    !$omp parallel workshare
    names = (prefix//'-')//names
    !$omp end parallel workshare
  end subroutine

  subroutine fixed_strings(names, prefix)
    character(8) :: names(n)
    character(2) :: prefix
    !$omp parallel workshare
    names = (prefix//'+')//names
    !$omp end parallel workshare
  end subroutine

  subroutine allocatables(h, v)
    integer, allocatable :: h(:)
    integer :: v(:)
    !$omp parallel workshare
    h = pack(v + 1, mod(v, 2) == 0)
    h = [h, v*2]
    h = h + size(h)
    !$omp end parallel workshare
  end subroutine

  subroutine constructs(v, hits)
    integer :: v(n), hits, i
    !$omp parallel workshare
    v = v + 1
    !$omp atomic
    hits = hits + v(2)
    !$omp critical
    v = v*2
    !$omp end critical
    !$omp parallel do
    do i = 1, n
      v(i) = v(i) + i
    end do
    !$omp end parallel workshare
  end subroutine

  subroutine orphaned(a, v)
    integer :: a(n, n), v(n), i
    !$omp workshare
    forall (i=1:n) a(:, i) = a(:, n + 1 - i)*2 + blend(v, i)
    v = blend(v, 4)
    !$omp end workshare nowait
  end subroutine
end module

program main
  use statements
  implicit none
  integer :: a(n, n), b(n, n), v(n), i, round, hits
  integer, allocatable :: h(:)
  type(pair) :: p(n)
  character(8) :: names(n)
  do round = 1, 20
    a = reshape([(mod(7*i + round, 13), i=1, n*n)], [n, n])
    b = mod(a*a, 5)
    v = a(3, :)
    hits = 0
    names = [(achar(96 + i), i=1, n)]
    call arrays(a, b, v); call show
    call masks(a, b); call show
    call independent_forall(a, b); call show
    call forall_then_use(a, b, v); call show
    call dependent_forall(a, v); call show
    call intrinsics(a, b, v); call show
    call derived(p, v); call show
    call strings(names, 'ab')
    call fixed_strings(names, 'cd')
    call allocatables(h, v)
    call constructs(v, hits); call show
    !$omp parallel
    call orphaned(a, v)
    !$omp end parallel
    call show
    print *, names, h, hits, p
  end do
contains
  subroutine show
    print *, a, b, v
    a = mod(a, 50); b = mod(b, 50); v = mod(v, 50)
  end subroutine
end program
