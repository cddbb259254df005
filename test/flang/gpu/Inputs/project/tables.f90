! No directive here, so this file has no device code.
module tables
  implicit none
  integer, parameter :: primes(4) = [2, 3, 5, 7]
  integer, allocatable :: extras(:)
end module
