! Flang 22 drops the mask of a DO CONCURRENT in a construct, and crashes on most else that it can say.
! RUN: %like-serial %s %t

program concurrent
  integer :: a(6, 6), i, j, t, total
  integer, target :: row(6)
  integer, pointer :: view(:)
  a = 0; i = 77; t = 5; total = 0; row = 3; view => row

  !$acc parallel loop
  do concurrent (j = 1:6, i = 1:6:2, i < j .and. 'a,b' /= ')')
    a(i, j) = a(i, j) + 1
  end do
  print *, 'mask', a

  !$acc kernels
  named: do concurrent (integer(8) :: wide = 2_8**33:2_8**33 + 5, k = 1:6, k /= 2)
    if (k == 3) then
      continue
      cycle named
    end if
    a(k, wide - 2_8**33 + 1) = 4
  end do named
  !$acc end kernels
  print *, 'a type and a jump', a

  !$acc serial copy(i, j)
  do 10, concurrent (i = 1:6, m = 1:2, a(i, m) > 0)
10 a(i, m) = -i
  j = i
  !$acc end serial
  print *, 'its own indices', a, i, j

  !$acc parallel loop collapse(2)
  do concurrent (j = 1:6, i = 1:6) local(k) local_init(t, view) shared(a) reduce(+:total)
    k = i*j
    t = t + k + view(i)
    a(i, j) = t
    total = total + t
  end do
  print *, 'locality', a, t, total

  !$acc parallel loop tile(2, 2)
  do concurrent (j = 1:6, i = 1:6, i == j)
    do concurrent (k = 1:3, k == 2); a(i, j) = k; end do
  end do
  print *, 'nested', a
  call scratch()
end program

! An iteration may set an array without a locality specifier, and then read it.
subroutine scratch()
  integer :: i, w(2), wrong
  wrong = 0
  !$acc parallel loop reduction(+:wrong)
  do concurrent (i = 1:3000000)
    w = i
    if (w(1) + w(2) /= 2*i) wrong = wrong + 1
  end do
  print *, 'scratch', wrong
end subroutine
