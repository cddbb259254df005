! RUN: %like-serial %s %t -O2
! RUN: %like-serial %s %t -g

program reductions
  implicit none
  integer, parameter :: n = 3001
  integer :: a(n), i, j
  integer, allocatable :: bins(:), one
  integer, pointer :: far(:)
  integer, target :: cells(-1:4)
  a = [(mod(37*i, 101) - 60, i = 1, n)]
  call operators
  call nested
  allocate(bins(-2:3), one)
  bins = 1; one = 2; cells = 3; far => cells
  !$acc parallel loop reduction(+:bins, one) reduction(max:far)
  do i = 1, n
    j = modulo(a(i), 6)
    bins(j - 2) = bins(j - 2) + 1
    far(j - 1) = max(far(j - 1), a(i))
    one = one + a(i)
  end do
  print *, bins, one, cells
  call dummies(bins, cells, 6, one)
  call dummies(bins(::2), cells, 3)
  print *, bins, one, cells
contains
  subroutine operators
    integer(1) :: least
    integer(2) :: most
    integer(8) :: total
    integer :: ands, ors, parity, i
    real :: low, high
    real(8) :: product
    complex :: wave
    complex(8) :: turn
    logical :: every, some
    logical(1) :: same, odd
    least = 100; most = -100; total = 5; ands = -1; ors = 0; parity = 9
    low = 1e9; high = -1e9; product = 3; wave = 1; turn = 1
    every = .true.; some = .false.; same = .true.; odd = .false.
    !$acc parallel loop reduction(min:least, low) reduction(max:most, high) &
    !$acc reduction(+:total, wave) reduction(*:product, turn) reduction(iand:ands) &
    !$acc reduction(ior:ors) reduction(ieor:parity) reduction(.and.:every) &
    !$acc reduction(.or.:some) reduction(.eqv.:same) reduction(.neqv.:odd)
    do i = 1, n
      least = min(least, int(a(i) + 70, 1)); most = max(most, int(a(i) - 70, 2))
      low = min(low, a(i) + 70.0); high = max(high, a(i) - 70.0)
      total = total + a(i); wave = wave + cmplx(a(i), 1)
      if (mod(i, 500) == 0) product = product*2
      turn = turn*(0d0, 1d0)
      ands = iand(ands, ior(a(i), 5)); ors = ior(ors, iand(a(i), 12)); parity = ieor(parity, a(i))
      every = every .and. a(i) > -61; some = some .or. i == 2000
      same = same .eqv. a(i) > 0; odd = odd .neqv. a(i) > 0
    end do
    print *, least, most, low, high, total, wave, product, nint(real(turn)), nint(aimag(turn))
    print *, ands, ors, parity, every, some, same, odd
  end subroutine

  subroutine nested
    integer :: total, row, rows(7), i, j, step
    total = 1
    !$acc parallel reduction(+:total)
    !$acc loop gang private(row)
    do j = 1, 7
      row = j
      !$acc loop vector reduction(+:row)
      do i = 1, n
        row = row + a(i)
      end do
      rows(j) = row
      total = total + row
    end do
    !$acc end parallel
    !$acc kernels
    do step = 1, 3
      !$acc loop independent reduction(+:total)
      do i = 1, n
        total = total + step*a(i)
      end do
      rows(step) = total
    end do
    !$acc end kernels
    !$acc serial loop reduction(+:total)
    do i = 1, n
      total = total + i
    end do
    print *, total, rows
  end subroutine

  subroutine dummies(assumed, explicit, m, extra)
    integer :: m, assumed(0:), explicit(2:m + 1), i
    integer, optional :: extra
    !$acc parallel loop reduction(+:assumed, explicit, extra)
    do i = 1, n
      assumed(mod(i, m)) = assumed(mod(i, m)) + 1
      explicit(2 + mod(i, m)) = explicit(2 + mod(i, m)) + a(i)
      if (present(extra)) extra = extra + 1
    end do
  end subroutine
end program
