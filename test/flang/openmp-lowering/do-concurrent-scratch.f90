! Variables that each iteration sets and then reads, without a locality specifier.
! RUN: rm -rf %t && mkdir %t && cd %t && flang %s -o serial && ./serial > want
! RUN: flang -fc1 -emit-hlfir -mmlir --mlir-print-debuginfo %s -o in.mlir

! RUN: fir-opt-py --omp-frontend-pipeline=do-concurrent-to-openmp=host --remarks-filter=concurrent \
! RUN:   in.mlir --mlir-print-op-generic -o host.mlir 2>&1 | grep -E 'remark:|warning:' | FileCheck %s
! RUN: flang -fc1 -fopenmp -emit-obj -mrelocation-model pic host.mlir && flang -fopenmp host.o -o host
! RUN: env OMP_NUM_THREADS=4 ./host | diff - want

! Without a device, the runtime runs a target region on the host.
! RUN: fir-opt-py --omp-frontend-pipeline=do-concurrent-to-openmp=device in.mlir --mlir-print-op-generic -o device.mlir
! RUN: flang -fc1 -fopenmp -emit-obj -mrelocation-model pic device.mlir && flang -fopenmp device.o -o device
! RUN: env OMP_NUM_THREADS=4 ./device | diff - want

module scratch
  implicit none
  integer, parameter :: n = 20000
  type pair
    integer :: left, right
  end type
contains
  pure subroutine twice(i, t)
    integer, intent(in) :: i
    integer, intent(out) :: t
    t = 2*i
  end subroutine

  pure subroutine through(i, work, result)
    integer, intent(in) :: i
    integer, intent(inout) :: work(2), result
    work(1) = i
    result = work(1) + work(2)
  end subroutine

  subroutine copies(a, m)
    integer :: a(n), m, i, j, k, t, s, w(2), lookup(2), automatic(0:m), filled(3)
    character(2) :: word
    type(pair) :: p
    ! CHECK: a copy of 't'
    ! CHECK: a copy of 'w'
    ! CHECK: a copy of 'p'
    ! CHECK: a copy of 'word'
    do concurrent (i = n:1:-3, j = 1:1)
      call twice(i, t)
      w = t
      p = pair(w(1), j)
      word = achar(65 + mod(i, 26))
      a(i) = p%left + p%right + iachar(word(1:1))
    end do
    print *, sum(a), t, w, p, word
    ! CHECK: a copy of 'automatic'
    do concurrent (i = 1:n)
      automatic = i
      a(i) = sum(automatic)
    end do
    print *, sum(a), automatic
    ! CHECK: a copy of 'k'
    ! CHECK: a copy of 'filled'
    ! CHECK: a copy of 's'
    do concurrent (i = 1:n)
      do k = 1, 3
        filled(k) = i*k
      end do
      s = 0
      do concurrent (j = 1:3) reduce(+:s)
        s = s + filled(j)
      end do
      a(i) = s
    end do
    print *, sum(a), k
    lookup = 7
    ! CHECK: a copy of 'lookup'
    do concurrent (i = 1:n)
      call through(i, lookup, a(i))
    end do
    print *, sum(a)
  end subroutine

  subroutine shared_or_serial(a, order)
    integer :: a(n), order(n), i, found
    integer, allocatable :: list(:)
    ! CHECK-NEXT: rewrote
    ! CHECK-NEXT: rewrote
    do concurrent (i = 1:n)
      a(order(i)) = a(order(i)) + i
    end do
    ! CHECK-NEXT: stays serial: several iterations may write and read the same part of 'found'
    do concurrent (i = 1:n)
      if (i == 17) then
        found = i
        a(i) = found
      end if
    end do
    ! CHECK-NEXT: stays serial: {{.*}} 'list'
    do concurrent (i = 1:n)
      list = [i, 1]
      a(i) = a(i) + sum(list)
    end do
    ! CHECK-NEXT: stays serial: {{.*}} 'order'
    do concurrent (i = 1:n)
      order(mod(i, 2) + 1) = i
      a(i) = a(i) - order(mod(i, 2) + 1)
    end do
    print *, sum(a), found
  end subroutine
end module

program main
  use scratch
  integer :: a(n) = 0, order(n), i
  order = [(n + 1 - i, i = 1, n)]
  call copies(a, 2)
  call shared_or_serial(a, order)
end program
