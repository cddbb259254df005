! Each kind of statement that workdistribute allows prints on 4 threads what it prints without OpenMP.
! The macro is the construct. The host stands for the device.
! RUN: %python %S/Inputs/same_output.py lower-workdistribute %s %t -O0 -DTEAMS=teams
! RUN: %python %S/Inputs/same_output.py lower-workdistribute %s %t -O2 -DTEAMS=teams
! RUN: %python %S/Inputs/same_output.py lower-workdistribute %s %t -O0 '-DTEAMS=target teams'
! RUN: %python %S/Inputs/same_output.py lower-workdistribute %s %t -O2 '-DTEAMS=target teams'

module statements
  implicit none
  integer, parameter :: n = 12
  type :: pair
    integer :: left, right
  end type
contains
  subroutine whole(a, b, s)
    integer :: a(n, n), b(n, n), s
    !$omp TEAMS workdistribute
    a = a + s*b
    b = a
    a = s
    a = a - b
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine automatic(v, w, m)
    integer :: m, v(m), w(0:m - 1)
    !$omp TEAMS workdistribute num_teams(2) thread_limit(2)
    w = 3
    v = v*w + 1
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine columns(a, v)
    integer :: a(n, n), v(n)
    !$omp TEAMS workdistribute
    a(:, 2) = v + 1
    a(3, :) = 7
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine strided(a, b)
    integer :: a(n, n), b(n, n)
    !$omp TEAMS workdistribute
    a(2:n - 1, 2:n - 1) = b(:n - 2, 2:n - 1) + b(3:, 2:n - 1)
    b(1, :) = a(:, 2)
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine overlapping(v)
    integer :: v(n)
    !$omp TEAMS workdistribute
    v(2:) = v(:n - 1)
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine assumed_shape(a, b)
    integer :: a(:, :), b(:, :)
    !$omp TEAMS workdistribute
    a = a + 2*b
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine allocatables(h, g)
    integer, allocatable :: h(:), g(:)
    !$omp TEAMS workdistribute
    g = h*2
    h(:) = h + g
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine fill_allocatable(g)
    integer, allocatable :: g(:)
    !$omp TEAMS workdistribute
    g = 4
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine scalars(v, w)
    integer :: v(n), w(n)
    !$omp TEAMS workdistribute
    v = v + 1
    w(1) = v(2)
    w = w*v(3)
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine temporaries(v, w)
    integer :: v(n), w(n)
    !$omp TEAMS workdistribute
    v = v + iachar(achar(65 + modulo(w, 26)))
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine intrinsics(a, b, v)
    integer :: a(n, n), b(n, n), v(n)
    !$omp TEAMS workdistribute
    a = matmul(a, b)
    v = sum(a, 1) + maxval(b)
    b = transpose(b) + cshift(a, 1)
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine constructor(v)
    integer :: v(n)
    !$omp TEAMS workdistribute
    v(1:3) = [4, 5, 6]
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine derived(p, v)
    type(pair) :: p(n)
    integer :: v(n)
    !$omp TEAMS workdistribute
    p = pair(1, 2)
    p%left = p%right + v
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine strings(names, short)
    character(8) :: names(n)
    character(2) :: short(n)
    !$omp TEAMS workdistribute
    short = 'abc'
    names = short
    !$omp end TEAMS workdistribute
  end subroutine

  subroutine privatized(v, s)
    integer :: v(n), s
    !$omp teams workdistribute firstprivate(s)
    v = v + s
    !$omp end teams workdistribute
  end subroutine
end module

program main
  use statements
  implicit none
  integer :: a(n, n), b(n, n), v(n), w(n), i, round
  integer, allocatable :: h(:), g(:)
  type(pair) :: p(n)
  character(8) :: names(n)
  character(2) :: short(n)
  do round = 1, 10
    a = reshape([(mod(7*i + round, 13), i=1, n*n)], [n, n])
    b = mod(a*a, 5)
    v = a(3, :); w = b(:, 2); h = v; g = w
    call whole(a, b, round); call show
    call automatic(v, w, n); call show
    call columns(a, v); call show
    call strided(a, b); call show
    call overlapping(v); call show
    call assumed_shape(a, b); call show
    call allocatables(h, g); call show
    call fill_allocatable(g); call show
    call scalars(v, w); call show
    call temporaries(v, w); call show
    call intrinsics(a, b, v); call show
    call constructor(v); call show
    call derived(p, v)
    call strings(names, short)
    call privatized(v, round); call show
    print *, p, names
  end do
contains
  subroutine show
    print *, a, b, v, w, h, g
    a = mod(a, 50); b = mod(b, 50); v = mod(v, 50)
  end subroutine
end program
