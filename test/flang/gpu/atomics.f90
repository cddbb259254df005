! Atomics by one instruction, by compare-and-swap and under a lock, and on a thread's own stack.
! RUN: %like-serial %s %t
program atomics
  implicit none
  integer, parameter :: n = 300
  integer(1) :: small(3)
  integer(2) :: short
  integer(8) :: largest, flipped
  integer :: i, next, ticket, taken(n), own, counts(n)
  real :: lowest
  real(8) :: total, doubled
  logical :: any_seen
  complex(8) :: z
  complex :: c
  small = 0; short = 1000; largest = 0; flipped = 5; next = 0; taken = 0
  lowest = 1e6; total = 0; doubled = 1; any_seen = .false.; z = 0; c = 0
  !$acc parallel loop gang vector private(ticket, own) &
  !$acc copy(small, short, largest, flipped, next, taken, lowest, total, doubled, any_seen, z, c)
  do i = 1, n
    !$acc atomic
    small(1 + mod(i, 3)) = small(1 + mod(i, 3)) + 1_1
    !$acc atomic
    short = short - 2_2
    !$acc atomic
    largest = max(largest, int(mod(i*i, 1009), 8))
    !$acc atomic
    flipped = 12 - flipped
    !$acc atomic
    lowest = min(lowest, real(mod(7*i, 31) + 2))
    !$acc atomic
    total = total + i
    !$acc atomic
    doubled = doubled*2
    !$acc atomic
    any_seen = any_seen .or. i == 77
    !$acc atomic
    z = z + cmplx(i, -1, 8)
    !$acc atomic
    c = c + (1, 2)
    !$acc atomic capture
    next = next + 1
    ticket = next
    !$acc end atomic
    !$acc atomic write
    taken(ticket) = ticket
    own = i
    !$acc atomic
    own = own + 3
    counts(i) = own
  end do
  print *, small, short, largest, flipped, lowest, total, doubled, any_seen, z, c
  print *, next, sum(taken), sum(counts)
end program
