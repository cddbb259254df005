module tables
  implicit none
  integer, parameter :: primes(4) = [2, 3, 5, 7]
end module
