! What other compilers take and Flang 22 does not, and sections that only work as one.
! RUN: %like-serial %s %t 2>&1 | FileCheck %s

module settings
  integer :: scale
  !$acc declare present(scale)
  external outside
  !$acc routine(outside) seq nohost
  !$acc routine(outside) nohost seq
end module

module more_settings
  use settings
  !$acc routine(outside) seq nohost
  interface
    subroutine elsewhere()
      use settings
      !$acc routine seq
      use iso_c_binding
      import
    end subroutine
  end interface
end module

program dialects
  use more_settings
  integer :: a(6, 6), h(0:5), w(2, 4), i, j, half
  h = 0; half = 2; scale = 3
  !$acc update device(scale) wait(1) wait
  !$acc kernels
  !$acc loop gang vector(4)
  do j = 1, 6
    ! CHECK-DAG: :[[# @LINE + 2]]:{{.*}} warning: 'gang' is ignored
    ! CHECK-DAG: :[[# @LINE + 1]]:{{.*}} warning: 'vector' is ignored
    !$acc loop gang vector(32)
    do i = 1, 6
      a(i, j) = scale*i + j
    end do
  end do
  !$acc end kernels
  !$acc parallel loop reduction(+:h(half + 1:4), h(0)) reduction(+:h(1:half)) &
  !$acc private(w(:, 1:2), w(:, 3:4))
  do i = 1, 100
    w = i
    h(0:4) = h(0:4) + sum(w)
  end do
  print *, a, h
end program
