! Under -fopenmp-simd a program prints what it prints without OpenMP, and needs no OpenMP library.
! RUN: %python %S/Inputs/same_output.py omp-simd-only %s %t -O0

module loops
  implicit none
  integer, parameter :: n = 12
  integer :: calls = 0
  !$omp threadprivate(calls)
  type :: bag
    integer, allocatable :: items(:)
  end type
contains
  subroutine shared_loop(v, total)
    integer :: v(:), total, i, t
    !$omp parallel do simd private(t) reduction(+:total) schedule(static)
    do i = 1, n
      t = 2*v(i)
      total = total + t
    end do
    calls = calls + 1
  end subroutine

  subroutine offloaded(a, h, s)
    integer :: a(:, :), s, i, j
    integer, allocatable :: h(:)
    !$omp target teams distribute parallel do simd collapse(2) num_teams(2) map(tofrom: a) firstprivate(s)
    do j = 1, n
      do i = 1, n
        a(i, j) = a(i, j) + h(i)*s
      end do
    end do
  end subroutine

  subroutine members(b, name)
    type(bag) :: b
    character(*) :: name
    integer :: i
    !$omp target simd map(tofrom: b%items)
    do i = 1, n
      b%items(i) = b%items(i) + len(name) + iachar(name(1:1))
    end do
  end subroutine

  subroutine last(v, top, j)
    integer :: v(n), top, i, j
    !$omp parallel
    !$omp do simd lastprivate(j) reduction(max:top)
    do i = 1, n
      j = v(i) + 1
      top = max(top, j)
    end do
    !$omp end parallel
  end subroutine

  subroutine branches(v)
    integer :: v(n), i, k
    do k = 1, 2
      !$omp teams distribute simd
      do i = 1, n
        do while (v(i) < 9)
          v(i) = v(i) + k
        end do
      end do
    end do
  end subroutine

  subroutine others(v, total)
    integer :: v(n), total, i
    !$omp target data map(v)
    !$omp target update to(v)
    !$omp end target data
    !$omp parallel
    !$omp single
    !$omp task
    !$omp atomic
    total = total + 1
    !$omp end task
    !$omp taskwait
    !$omp end single
    !$omp barrier
    !$omp critical(counter)
    total = total + 2
    !$omp end critical(counter)
    !$omp sections
    !$omp section
    v(1) = 3
    !$omp end sections
    !$omp workshare
    v = v + 1
    !$omp end workshare
    !$omp loop
    do i = 1, n
      v(i) = v(i) + i
    end do
    !$omp end parallel
  end subroutine
end module

module buffers
  integer, allocatable :: track(:)
  !$omp declare target enter(automap: track)
end module

program main
  use loops
  use buffers
  implicit none
  integer :: a(n, n), total, top, i, j
  type(bag) :: b
  allocate (track(n))
  track(:) = [(mod(7*i, 13), i=1, n)]
  a = 1; total = 0; top = 0; b%items = track
  call shared_loop(track, total)
  call offloaded(a, track, 3)
  call members(b, 'abc')
  call last(track, top, j)
  call branches(track)
  call others(track, total)
  print *, a, total, top, j, b%items, track, calls
  deallocate (track)
end program
