! Copies that are larger than the stack, outside any compute region.
! RUN: %like-serial %s %t

program large_host_copies
  real(8), save :: work(2000000), sums(2000000)
  real(8) :: out(2)
  sums = 0
  !$acc parallel loop private(work) reduction(+:sums) if(command_argument_count() > 0)
  do i = 1, 2
    work = i; out(i) = sum(work); sums(i) = sums(i) + 1
  end do
  print *, out, sum(sums)
  !$acc loop private(work)
  do i = 1, 2
    work = 2*i; out(i) = sum(work)
  end do
  print *, out
end program
