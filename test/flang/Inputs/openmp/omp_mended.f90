! Loops that LLVM 22's OpenMP passes refuse, crash on or get wrong.
module mended
  implicit none
  type :: tally
    integer :: count = 10
  end type
contains
  subroutine concurrent_loops(shifted, word)
    integer :: shifted(-3:)
    character(*) :: word
    integer :: i, j, base, found, total, work(3), seeds(3), table(40, 2), counts(40)
    complex(8) :: turn, turned(40)
    type(tally) :: fresh
    base = 5; seeds = [1, 2, 3]; found = 0; total = 0; turn = (2, 3)
    do concurrent (i = 1:40) local_init(base, seeds) local(fresh)
      base = base + i
      seeds(2) = seeds(2) + base
      fresh%count = fresh%count + seeds(2)
      counts(i) = fresh%count
    end do
    do concurrent (i = 1:40)
      do concurrent (j = 1:2) local(work)
        work = i*j
        table(i, j) = work(2) + work(3)
      end do
    end do
    do concurrent (i = 1:40) reduce(+:total)
      total = total + table(i, 2)
      turned(i) = turn*i
      if (counts(i) == 34) found = i
    end do
    do concurrent (i = -3:0)
      shifted(i) = i
      word(i + 4:i + 4) = achar(100 + i)
    end do
    print *, sum(counts), total, found, sum(turned), shifted, word
  end subroutine

  subroutine generic_loops(values)
    integer :: values(:)
    integer :: i, step, bins(0:3)
    values = 0; bins = 0
    !$omp parallel private(step)
    do step = 1, 3
      !$omp loop order(concurrent)
      do i = 1, size(values)
        values(i) = values(i) + step
      end do
    end do
    !$omp end parallel
    !$omp teams loop num_teams(2) reduction(+:bins)
    do i = 1, size(values)
      bins(mod(i, 4)) = bins(mod(i, 4)) + values(i)
    end do
    print *, sum(values), bins
  end subroutine
end module

program main
  use mended
  integer :: values(1000)
  character(4) :: word
  call concurrent_loops(values(1:4), word)
  call generic_loops(values)
end program
