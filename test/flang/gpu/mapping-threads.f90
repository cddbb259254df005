! What the threads of a gang share, what each has a copy of, and what only one of them does.
! RUN: %like-serial %s %t
! The host sets aside the memory of all private variables but the routine's automatic array.
! RUN: cd %t && %for-gpu -c %s -o %t.o -Xhlfir-opt --remarks-filter=acc-place-private-storage 2>&1 \
! RUN:   | grep -c "on the device's heap" | grep -x 1
module threads_routines
  implicit none
  type pair
    integer :: low, high
  end type
contains
  integer function counted(calls, x)
    !$acc routine seq
    integer :: calls, x
    calls = calls + 1
    counted = 3*x
  end function

  integer function weighted(v, n)
    !$acc routine vector
    integer, value :: n
    integer :: v(n), i, scaled(n), small(4), s
    s = 0
    small = [1, 2, 3, 4]
    !$acc loop vector
    do i = 1, n
      scaled(i) = v(i)*small(1 + mod(i, 4))
    end do
    small(1) = scaled(n)
    !$acc loop vector reduction(+:s)
    do i = 1, n
      v(i) = scaled(n + 1 - i)
      s = s + v(i)
    end do
    weighted = s + small(1)
  end function

  subroutine rows(a, sums, n, m)
    !$acc routine worker
    integer, value :: n, m
    integer :: a(n, m), sums(m), j, i, stage(50)
    !$acc loop worker private(stage)
    do j = 1, m
      !$acc loop vector
      do i = 1, n
        stage(i) = a(i, j) + j
      end do
      sums(j) = stage(n) + weighted(stage, n)
      sums(j) = sums(j) + stage(2)
    end do
    sums(1) = sums(1) + weighted(a(:, m), n)
  end subroutine
end module

program threads
  use threads_routines
  implicit none
  integer, parameter :: n = 45, m = 7, l = 3
  integer :: a(n, m, l), sums(m, l), calls(l), out(n, l), i, j, k, t, last, length
  integer :: large(3000), bins(0:4)
  integer, allocatable :: work(:), counts(:)
  type(pair) :: range
  complex(8) :: turn
  logical :: found(l), flag
  a = reshape([(mod(i*i, 23), i = 1, size(a))], shape(a))
  calls = 0
  length = n
  allocate (work(n), counts(6), source=0)

  ! A function with an effect is called once, and all lanes get its result.
  !$acc parallel loop gang private(t, range, last, flag)
  do k = 1, l
    t = counted(calls(k), k) + 1
    range = pair(t, 2*t)
    out(:, k) = a(:, 1, k) + t
    flag = .false.
    !$acc loop vector
    do i = 1, n
      out(i, k) = out(i, k) + range%high
    end do
    !$acc loop vector
    do i = 1, n
      last = out(i, k)
      if (last == 20) flag = .true.
    end do
    found(k) = flag
    calls(k) = calls(k) + last
  end do
  print *, calls, sum(out, dim=1), found

  ! A scalar that the gang computes is the lanes' scratch variable too.
  !$acc parallel loop gang private(t)
  do k = 1, l
    t = counted(calls(k), k)
    out(1, k) = t
    !$acc loop vector
    do i = 1, n
      t = a(i, 2, k)
      out(i, k) = t*t
    end do
  end do
  print *, sum(out, dim=1)

  !$acc parallel loop gang num_workers(3) vector_length(64)
  do k = 1, l
    call rows(a(:, :, k), sums(:, k), n, m)
    sums(2, k) = sums(2, k) + weighted(a(1:n:2, 3, k), 23)
  end do
  print *, sums

  ! Private arrays of a worker and of a lane, with sizes that only the host knows.
  !$acc parallel loop gang worker collapse(2) private(work)
  do k = 1, l
    do j = 1, m
      !$acc loop vector
      do i = 1, length
        work(i) = a(i, j, k)
      end do
      sums(j, k) = work(1) + work(length)
    end do
  end do
  print *, sums
  !$acc parallel loop private(work, large)
  do i = 1, n
    work = i
    large = [(k*i, k = 1, 3000)]
    out(i, 1) = sum(work) + large(3000 - i)
  end do
  print *, sum(out(:, 1))

  ! Reductions that some levels leave out, and that are updated at several.
  t = 5
  bins = 1
  turn = (1, 0)
  !$acc parallel loop gang num_workers(2) reduction(+:t, bins, counts) reduction(*:turn)
  do k = 1, l
    t = t + 1000
    !$acc loop worker reduction(+:t, bins, counts) reduction(*:turn)
    do j = 1, m
      t = t + 100
      turn = turn*(0, 1)
      counts(1 + mod(j, 6)) = counts(1 + mod(j, 6)) + k
      !$acc loop vector reduction(+:bins)
      do i = 1, n
        bins(mod(a(i, j, k), 5)) = bins(mod(a(i, j, k), 5)) + 1
      end do
    end do
  end do
  print *, t, bins, counts, nint(turn%re), nint(turn%im)

  ! The lanes of a gang meet in a private counter.
  !$acc parallel loop gang private(t)
  do k = 1, l
    t = 0
    !$acc loop vector
    do i = 1, n
      !$acc atomic
      t = t + a(i, 1, k)
    end do
    calls(k) = t
  end do
  print *, calls
end program
