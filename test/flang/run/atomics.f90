! RUN: %like-serial %s %t -O2
! RUN: %like-serial %s %t -fno-openacc-threads

program atomics
  implicit none
  integer, parameter :: n = 20000
  integer :: next, ticket, taken(n), most, flip, i, last
  integer(1) :: small
  integer, allocatable :: heap(:)
  real :: single
  real(8) :: double, seen(n)
  complex :: wave
  complex(8) :: long_wave
  logical :: odd
  next = 0; taken = 0; most = 0; flip = 3; small = 0; single = 0; double = 0; last = 0
  wave = 0; long_wave = 0; odd = .false.; heap = [0, 0]
  !$acc parallel loop private(ticket) copy(next, most, flip, small, single, double, wave) &
  !$acc copy(long_wave, odd, last)
  do i = 1, n
    !$acc atomic capture
    next = next + 1
    ticket = next
    !$acc end atomic
    taken(ticket) = taken(ticket) + 1
    !$acc atomic
    most = max(mod(i, 977), most, 5)
    !$acc atomic
    flip = 10 - flip
    !$acc atomic
    small = ieor(small, int(mod(i, 99), 1))
    !$acc atomic
    single = single + 1d0
    !$acc atomic
    double = double - i
    !$acc atomic
    wave = wave + (1, 2)
    !$acc atomic
    long_wave = long_wave + (1d0, 2d0)
    !$acc atomic
    odd = odd .neqv. mod(i, 7) == 0
    !$acc atomic
    heap(1 + mod(i, 2)) = heap(1 + mod(i, 2)) + 2*i
    !$acc atomic write
    last = 4
    !$acc atomic read
    seen(i) = last
  end do
  print *, next, all(taken == 1), most, flip, small, single, double, wave, long_wave, odd, heap
  print *, sum(seen)

  single = 0
  !$acc parallel loop copy(next, single, wave) private(ticket, long_wave)
  do i = 1, n
    !$acc atomic capture
    seen(i) = next
    next = next - 1
    !$acc end atomic
    !$acc atomic capture
    long_wave = wave
    wave = wave - 1
    !$acc end atomic
    !$acc atomic capture
    ticket = single
    single = 1
    !$acc end atomic
    taken(i) = ticket
  end do
  print *, sum(seen), sum(taken), wave
end program
