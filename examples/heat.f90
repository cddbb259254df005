! Heat spreads over a square plate from one hot edge, until the temperature settles.
program heat
  implicit none
  integer, parameter :: n = 200
  real(8), allocatable :: old(:, :), new(:, :)
  real(8) :: change
  integer :: i, j, sweeps

  allocate(old(0:n + 1, 0:n + 1), new(n, n))
  old = 0
  old(:, 0) = 100

  !$acc data copy(old) create(new)
  do sweeps = 1, 100000
    change = 0
    !$acc parallel loop collapse(2) reduction(max:change)
    do j = 1, n
      do i = 1, n
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))/4
        change = max(change, abs(new(i, j) - old(i, j)))
      end do
    end do
    !$acc parallel loop
    do j = 1, n
      old(1:n, j) = new(:, j)
    end do
    if (change < 0.01d0) exit
  end do
  !$acc end data

  print '(a, i0, a, f0.3)', 'settled after ', sweeps, ' sweeps at a mean of ', sum(new)/n**2
end program
