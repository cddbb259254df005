! The private copies of all iterations together would not fit on the stack.
! RUN: %like-serial %s %t

program stack
  implicit none
  call repeat_with(4000)
contains
  subroutine repeat_with(length)
    integer :: length, i, total, fixed(1000), round
    integer :: line(length)
    total = 0
    !$acc parallel loop private(line, fixed) reduction(+:total)
    do i = 1, 30000
      line(1) = 1; fixed(1) = i
      total = total + line(1) + fixed(1)
    end do
    round = 0
    do while (round < 5000)
      round = round + 1
      !$acc serial private(line) copy(total)
      line(1) = 2
      total = total + line(1)
      !$acc end serial
    end do
    print *, total
  end subroutine
end program
