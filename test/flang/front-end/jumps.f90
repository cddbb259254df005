! Jumps out of `loop` and `data`, and any in `kernels`, on which Flang 22 crashes.
! RUN: %like-serial %s %t

program jumps
  implicit none
  integer :: a(8), b(8, 8), n, d, t, steps
  character(4) :: word = 'none'

  !$acc parallel loop gang
  do n = 1, 8
    !$acc loop seq
    do d = 2, 5
      if (mod(n + 7, d) == 0) goto 10
    end do
    d = 0
10  a(n) = d
  end do
  print *, 'out of a hint', a

  !$acc parallel loop gang
  outer: do n = 1, 8
    a(n) = 0
    !$acc loop vector private(t)
    do d = 1, 6
      t = n*d
      if (t > 30) go to 20
      if (t == 12) cycle outer
      a(n) = a(n) + t
    end do
    a(n) = -a(n)
20  a(n) = a(n) + 1000
  end do outer
  print *, 'out of a loop with a clause', a

  steps = 0
  !$acc data if(steps == 0)
  do
    steps = steps + 1
    if (steps == 3) exit
  end do
  !$acc end data
  !$acc data copy(steps)
  !$acc data copy(a)
  !$acc serial
  steps = steps + 10
  !$acc end serial
  if (steps > 10) goto 30
  !$acc end data
  steps = -1
  !$acc end data
  steps = -2
30 print *, 'out of data', steps

  !$acc kernels copy(a)
  steps = 0
  do while (steps < 3)
    steps = steps + 1
    do n = 1, 8
      a(n) = a(n) + n
    end do
  end do
  do n = 1, 8
    do d = 1, 8
      if (d > n) exit
    end do
    a(n) = a(n) + d
  end do
  !$acc end kernels
  print *, 'do while and exit in kernels', a, steps, d

  t = 0
  !$acc kernels loop independent gang(4) collapse(2) reduction(+:t) copyout(b) async(1)
  do n = 1, 8
    do d = 1, 8
      select case (n - d)
      case (0)
        b(d, n) = 1
        cycle
      case default
        b(d, n) = n
      end select
      t = t + 1
    end do
  end do
  !$acc end kernels loop
  !$acc wait
  print *, 'select case in kernels', b, t

  !$acc serial loop copy(steps)
  do while (steps < 9)
    steps = steps + 2
  end do
  print *, 'a loop without a count', steps

  !$acc kernels loop
  do n = 1, 8
    if (n == 3) exit
    a(n) = 0
  end do
  print *, 'exit from a combined construct', a

  !$acc data copy(a)
  if (steps < 0) go to (50, 40), steps
  read (word, *, err=40, end=50) steps
  !$acc end data
40 steps = -steps
50 print *, 'other ways to a label', steps

  call leave_early(steps)
  print *, 'return and exit out of data', steps
contains
  subroutine leave_early(count)
    integer :: count, k
    do k = 1, 9
      !$acc data copy(count)
      if (k == 1) cycle
      if (count > 12) exit
      count = count + 1
      !$acc end data
    end do
    !$acc data copy(count)
    if (count > 0) then
      count = count*k
      return
    end if
    !$acc end data
    count = 0
  end subroutine
end program
