! Loops of `kernels` without clauses: which are shared, and that all give the serial result.
! RUN: %like-serial %s %t -O2
! RUN: flang-py -fopenacc -c %s -o %t/x.o -module-dir %t -Xhlfir-opt --remarks-filter=acc-to-host 2>&1 \
! RUN:   | FileCheck %s

module helpers
  integer :: scratch
contains
  subroutine square(i, result)
    integer :: i, result
    result = i*i
  end subroutine
  subroutine add(i, total)
    integer :: i, total
    total = mod(3*total + i, 1009)
  end subroutine
  integer function through_module(i)
    scratch = i
    through_module = 2*scratch
  end function
end module

program loops
  use helpers
  implicit none
  integer, parameter :: n = 3000
  integer :: a(2*n + 1), b(n, 4), i, j, k, t, low, total, w(2), e(n + 1), f(n)
  integer, target :: u(n + 1), v(n)
  integer, pointer :: p(:), q(:)
  logical :: found
  complex :: z
  real :: top
  equivalence (e(2), f(1))
  a = [(mod(7*i, 101), i = 1, 2*n + 1)]
  b = 1; u = 3; v = 4; e = 5; t = -1; low = 1000; total = 0; found = .false.; z = 0; top = -1

  !$acc kernels
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  do i = 1, n
    a(2*i) = a(2*i + 1) + a(2*i - 1)
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  do i = 1, n
    k = n + i
    a(k) = a(i)
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'a'
  do i = 1, n
    a(n - 1 + i) = a(i) + 1
  end do
  ! Reductions, and a scalar that only some iterations set.
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  do j = 1, 4
    do i = 1, n
      if (a(i) + j < low) low = a(i) + j
      total = total - a(i) + j
      found = found .or. a(i) == 50
      top = max(real(a(i)), top)
      if (a(i) == 7 .and. j < 3) t = i + j
    end do
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  do i = n, 1, -3
    call square(i, k)
    z = cmplx(i, k)
    w = k
    b(i, 1) = w(1) + w(2)
  end do
  ! Jumps that stay in an iteration.
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  do i = n, 2, -2
    j = a(i)
    do while (j > 9)
      j = j/3
    end do
    select case (j)
    case (0:3)
      cycle
    case default
      b(i, 4) = j
    end select
    total = total + j
  end do
  !$acc end kernels
  print *, sum(a), sum(b), low, total, found, top, t, k, z

  !$acc kernels
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'total'
  do i = 1, n
    total = total + 1
    b(i, 2) = total
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} all its iterations write 'total'
  !$acc loop independent
  do i = 1, n
    call add(i, total)
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'scratch'
  do i = 1, n
    b(i, 3) = through_module(i)
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'f'
  do i = 1, n
    f(i) = mod(3*e(i), 1009)
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'tail'
  do i = 1, n
    associate (tail => a(n + 1 - i:))
      tail(i) = mod(3*tail(i) + i, 1009)
    end associate
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'b'
  !$acc loop tile(4, 2)
  do j = 2, 4
    do i = 1, n - 1
      b(i, j) = mod(3*b(i + 1, j - 1) + b(i, j), 1009)
    end do
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'z'
  do i = 1, n
    z%im = i
  end do
  !$acc end kernels
  print *, sum(a), sum(b), sum(e), total, z

  ! Rows in one dimension: apart if they are no longer than the distance between them.
  k = 50
  !$acc kernels
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  do j = 1, 40
    do i = 1, k
      a(i + (j - 1)*k) = a(k*j + 1 - i) + j
    end do
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
  !$acc loop collapse(2)
  do j = 1, 40
    do i = 0, k - 1
      a(1 + i + j*k) = 2*a(1 + i + j*k)
    end do
  end do
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'a'
  do j = 1, 40
    do i = 0, k
      a(1 + i + j*k) = mod(3*a(1 + i + j*k) + j, 1009)
    end do
  end do
  !$acc end kernels
  print *, sum(a)

  ! The same loop with pointers that lie apart, and with ones that overlap.
  do k = 1, 2
    p => u(2:)
    q => v
    if (k == 2) q => u
    !$acc kernels
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared
    do i = 1, n
      p(i) = mod(3*q(i) + i, 1009)
    end do
    !$acc end kernels
    print *, sum(u)
  end do
  call in_host
contains
  ! Nothing in an internal procedure shows that the two are equivalenced.
  subroutine in_host
    !$acc kernels
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} two iterations may use the same part of 'f'
    do i = 1, n
      f(i) = mod(5*e(i), 1009)
    end do
    !$acc end kernels
    print *, sum(e)
  end subroutine
end program
