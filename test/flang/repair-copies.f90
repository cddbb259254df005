! Private copies and reductions that Flang 22 lowers wrongly print what they do serially.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: flang %s -o serial && ./serial > want
! RUN: flang-py -fopenacc %s -o parallel
! RUN: env OMP_NUM_THREADS=4 ./parallel | diff - want

module copies
  implicit none
  integer, parameter :: trips = 200000
  type cell
    integer :: id
    integer :: fixed(0:3)
    integer, allocatable :: grown(:)
  end type
contains
  subroutine combined()
    integer :: i, total, bins(0:3)
    integer, allocatable :: spread(:), one
    real :: top
    real(8) :: tops(2)
    logical :: every
    complex :: z
    allocate(spread(-1:2), one)
    total = 1; bins = 2; spread = 3; one = 4; top = -9; tops = -9; every = .true.; z = 0
    !$acc parallel loop gang reduction(+:total, bins, spread, one, z) reduction(max:top, tops) &
    !$acc& reduction(.and.:every)
    do i = 1, trips
      total = total + 1
      bins(mod(i, 4)) = bins(mod(i, 4)) + 1
      spread(mod(i, 4) - 1) = spread(mod(i, 4) - 1) + 2
      one = one + 1
      z = z + (1, -1)
      top = max(top, -2.0 - mod(i, 3))
      tops(1 + mod(i, 2)) = max(tops(1 + mod(i, 2)), -3d0)
      every = every .and. i /= 77
    end do
    print *, total, bins, spread, one, z, top, tops, every
  end subroutine

  subroutine copy_then_reduction()
    integer :: i, total
    total = 5
    !$acc parallel copy(total) reduction(+:total)
    !$acc loop gang reduction(+:total)
    do i = 1, trips
      total = total + 1
    end do
    !$acc end parallel
    print *, total
  end subroutine

  subroutine sections(shaped, sized, first, last)
    integer :: shaped(0:), sized(*), first, last
    integer :: i, grid(6, -1:3)
    integer, allocatable :: heap(:)
    allocate(heap(-3:8))
    grid = 1; heap = 2
    !$acc parallel loop gang reduction(+:grid(first:last, 0:1), heap(-1:last), shaped(2:3))
    do i = 1, trips
      grid(first + mod(i, 2), mod(i, 2)) = grid(first + mod(i, 2), mod(i, 2)) + 1
      heap(mod(i, 3) - 1) = heap(mod(i, 3) - 1) + 1
      shaped(2:3) = shaped(2:3) + shaped(0)
    end do
    !$acc parallel loop gang reduction(+:sized(first:last))
    do i = 1, trips
      sized(last) = sized(last) + 1
    end do
    print *, grid, heap, shaped, sized(1:last + 1)
  end subroutine

  subroutine elements(at)
    integer :: at, i, stats(5)
    stats = [0, -5, 0, 3, 4]
    !$acc parallel loop gang reduction(+:stats(1), stats(at)) reduction(max:stats(2))
    do i = 1, trips
      stats(1) = stats(1) + stats(4 + mod(i, 2))
      stats(2) = max(stats(2), mod(i, 1000))
      stats(at) = stats(at) + 2
    end do
    print *, stats
  end subroutine

  subroutine scratch()
    integer :: i, work(10), seeds(10), results(trips)
    type(cell) :: c
    allocate(c%grown(2:6))
    seeds = [(i*i, i = 1, 10)]
    !$acc parallel loop gang firstprivate(seeds(3:6)) private(work(7:8), c%fixed(1:2), c%grown(3:4))
    do i = 1, trips
      work(7) = i
      work(8) = seeds(3 + mod(i, 4))
      c%fixed(1:2) = work(7:8)
      c%grown(3) = c%fixed(1)
      c%grown(4) = c%fixed(2)
      results(i) = mod(c%grown(3), 7) + c%grown(4)
    end do
    print *, sum(results)
  end subroutine

  subroutine descriptors()
    integer :: i, results(40)
    integer, allocatable :: weights(:, :), later(:)
    integer, target :: cells(2, 40)
    integer, pointer :: column(:), here
    allocate(weights(-2:2, 0:1))
    weights = reshape([(i, i = 1, 10)], [5, 2])
    column => cells(:, 1)
    nullify(here)
    !$acc parallel loop gang firstprivate(weights) private(later, column, here)
    do i = 1, 40
      allocate(later(i))
      later = weights(-2, 1) + lbound(weights, 1)
      results(i) = sum(later)
      deallocate(later)
      column => cells(:, i)
      here => column(2)
      column(1) = i
      here = -2*i
    end do
    print *, sum(results), sum(cells)
  end subroutine

  subroutine optionals(scale, table, total, heap)
    integer, optional :: scale, table(0:), total
    integer, allocatable, optional :: heap(:)
    integer :: i, results(40)
    !$acc parallel loop gang firstprivate(table, heap) reduction(+:total)
    do i = 1, 40
      results(i) = i
      if (present(scale)) results(i) = results(i)*scale
      if (present(table)) results(i) = results(i) + table(1)
      if (present(heap)) results(i) = results(i) + heap(5)
      if (present(total)) total = total + 1
    end do
    print *, sum(results)
  end subroutine

  subroutine operators()
    integer :: i, whole(14)
    real(8) :: real8(4)
    complex :: z(3)
    logical, allocatable :: l(:)
    allocate(l(4))
    whole = 6; real8 = 2; z = (1, 1); l = [.true., .false., .true., .false.]
    !$acc parallel loop gang reduction(*:whole(1), real8(1), z(1)) reduction(min:whole(2), real8(2)) &
    !$acc& reduction(iand:whole(3)) reduction(ior:whole(4)) reduction(ieor:whole(5)) &
    !$acc& reduction(+:real8(3), z(2)) reduction(.and.:l(1)) reduction(.or.:l(2)) &
    !$acc& reduction(.eqv.:l(3)) reduction(.neqv.:l(4))
    do i = 1, 9
      whole(1) = whole(1)*2
      whole(2) = min(whole(2), 12 - i)
      whole(3) = iand(whole(3), 2 + 8*i)
      whole(4) = ior(whole(4), 16*i)
      whole(5) = ieor(whole(5), i)
      real8(1) = real8(1)*2
      real8(2) = min(real8(2), 10d0 - i)
      real8(3) = real8(3) + i
      z(1) = z(1)*(0, 1)
      z(2) = z(2) + i
      l(1) = l(1) .and. i < 9
      l(2) = l(2) .or. i == 5
      l(3) = l(3) .eqv. i > 3
      l(4) = l(4) .neqv. i > 2
    end do
    print *, whole, real8, z, l
  end subroutine

  subroutine per_thread()
    integer :: i, k, results(trips)
    character(2) :: words(2)
    !$acc parallel loop gang private(words)
    do i = 1, trips
      do k = 1, mod(i, 5), 2
      end do
      words(1) = achar(65 + mod(i, 26))
      results(i) = k + iachar(words(1)(1:1))
    end do
    print *, sum(results)
  end subroutine
end module

program main
  use copies
  implicit none
  integer :: shaped(10), sized(8), total
  integer, allocatable :: heap(:)
  shaped = 1; sized = 1; total = 0
  allocate(heap(4:5), source=9)
  call combined()
  call copy_then_reduction()
  call sections(shaped(1:10:2), sized, 2, 4)
  call elements(3)
  call scratch()
  call descriptors()
  call operators()
  call per_thread()
  call optionals()
  call optionals(3, shaped, total, heap)
  print *, total
end program
