! Scratch arrays, records and accumulated parts in `kernels`, and uses that only look like those.
! RUN: %like-serial %s %t -O2
! RUN: flang-py -fopenacc -c %s -o %t/x.o -module-dir %t -Xhlfir-opt --remarks-filter=acc-to-host 2>&1 \
! RUN:   | FileCheck %s

module m
  type pt; integer :: x, y, v(2); end type
  type st; real(8) :: total; integer :: top, cnt(3); real, allocatable :: u(:); end type
contains
  subroutine s(a, n, nz, g, h)
    integer :: n, nz, a(n,n), i, j, k, l, w(100), u(5,4), big(5000), h(4), v(0:3)
    integer :: o(40), o2(40), o3(40), o4(40), o5(40), o6(40,40)
    class(st) :: g
    type(pt) :: p
    complex :: z(n), d
    character(3) :: c
    o = 1; o2 = 1; o3 = 1; o4 = 1; o5 = 1; o6 = 1
    z = cmplx(a(:,1), a(:,2))
    !$acc kernels
    do l = 1, 2
      ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared among
      do j = 1, n
        do k = 1, nz
          w(k) = a(k,j); a(k,j) = w(k) + 1
        end do
        do k = 2, nz
          a(k,j) = mod(w(k) + w(k-1), 100)
        end do
      end do
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared among
    do j = 1, n
      do k = 4, 1, -1
        do i = 1, 5
          u(i,k) = a(i,j) + k
        end do
      end do
      a(1,j) = sum(u) + u(mod(j,5)+1, 2)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared among
    do j = 1, n
      do k = 1, 5000
        big(k) = k + j
      end do
      a(2,j) = maxval(big)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared among
    do j = 1, n
      p%x = j; p%y = -j; p%v(1) = 1; p%v(2) = j
      a(3,j) = p%x + sum(p%v)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared among
    do j = 1, n
      if (mod(j,7) == 0) then
        c = achar(64+j); v = j
        a(4,j) = v(0) + len_trim(c)
      end if
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared among
    do j = 1, n
      g%total = g%total + a(j,j); g%top = max(g%top, a(1,j)); g%cnt(2) = g%cnt(2) + 1
      h(1) = h(1) + j; h(2) = ior(h(2), j); g%u(j) = g%cnt(1) + h(3)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} runs on one thread
    do j = 1, n
      h(1) = h(1) + 1; a(5,j) = h(mod(j,2)+1)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} runs on one thread
    do j = 1, n
      g%cnt(1) = g%cnt(1) + 1; a(6,j) = sum(g%cnt)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} runs on one thread
    do j = 1, n
      do k = 1, nz
        o(k) = o(k+1) + j
      end do
      a(7,j) = o(1)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} runs on one thread
    do j = 1, n
      do k = 1, 40, 2
        o2(k) = j
      end do
      a(8,j) = o2(2); o2(2) = j
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} runs on one thread
    do j = 1, n
      do k = 1, 40
        if (k < j) o3(k) = j
      end do
      a(9,j) = sum(o3)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} runs on one thread
    do j = 1, n
      do k = 1, 40
        do i = 1, mod(j,2)
          o4(k) = j
        end do
      end do
      a(10,j) = sum(o4)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} runs on one thread
    do j = 1, n
      do k = 1, 1+mod(j*7,11)
        o5(k) = j
      end do
      a(11,j) = o5(9)
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} runs on one thread
    do j = 1, n
      do k = 1, 40
        o6(k,k) = j
      end do
      a(12,j) = o6(1,2); o6(1,2) = j
    end do
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared among
    d = dot_product(z, z*z)
    !$acc end kernels
    print *, u, p, c, v, d
  end subroutine

  subroutine listed()
    integer :: a(100), i, t, total
    logical, allocatable :: absent(:)
    namelist /group/ t
    t = -1
    !$acc kernels
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared among
    do i = 1, 100
      t = 2*i; a(i) = t
    end do
    total = sum(a, mask=absent)
    !$acc end kernels
    write (*, nml=group)
    print *, total
  end subroutine
end module

program scratch
  use m
  integer :: a(20,20), h(4), w(50), i, j
  type(st) :: g
  a = reshape([(mod(i*7,11), i=1,400)], [20,20]); h = 1
  g%total = 1; g%top = 0; g%cnt = 2; allocate(g%u(20))
  call s(a, 20, 10, g, h)
  !$acc kernels
  ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} is shared among
  do j = 1, 20
    do i = 1, 50
      w(i) = i*j
    end do
    a(13,j) = sum(w)
  end do
  !$acc end kernels
  call listed()
  print *, sum(a,2), g%total, g%top, g%cnt, sum(g%u), h, sum(w)
end program
