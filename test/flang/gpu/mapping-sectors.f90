! Warps touch little more memory than they must, behind descriptors and with `tile` too. A loop that
! may stop the program is shared all the same.
! RUN: %for-gpu %s -o %t && flang-py-sim --report %t 2>&1 | FileCheck %s
! CHECK-DAG: {{^ *}}12288.{{$}}
module sectors_kernels
  implicit none
contains
  subroutine triad(a, b)
    real(8) :: a(:), b(:)
    integer :: i
    ! CHECK-DAG: triad_[[# @LINE + 1]]_gpu 1 32x1x1 128x1x1 {{.*}} 1.00
    !$acc parallel loop
    do i = 1, size(a)
      if (b(i) < 0) stop 1
      a(i) = a(i) + 2*b(i)
    end do
  end subroutine

  subroutine stencil_and_transpose(u, v, n)
    real(8), allocatable :: u(:, :), v(:, :)
    integer, value :: n
    integer :: i, j
    ! CHECK-DAG: transpose_[[# @LINE + 1]]_gpu 1 62x1x1 128x1x1 {{.*}} 1.{{0[0-9]}}
    !$acc kernels
    do j = 2, n - 1
      do i = 1, n
        v(i, j) = u(i, j - 1) + u(i, j + 1)
      end do
    end do
    !$acc end kernels
    ! CHECK-DAG: transpose_[[# @LINE + 1]]_gpu 1 16x1x1 128x1x1 {{.*}} 1.00
    !$acc parallel loop gang vector tile(32, 8)
    do j = 1, n
      do i = 1, n
        v(i, j) = u(j, i)
      end do
    end do
  end subroutine
end module

program sectors
  use sectors_kernels
  real(8), allocatable :: a(:), b(:), u(:, :), v(:, :)
  allocate (a(4096), b(4096), u(64, 64), v(64, 64), source=1d0)
  call triad(a, b)
  call stencil_and_transpose(u, v, 64)
  print '(f8.0)', sum(a)
end program
