! A scalar without a clause that `parallel` loops only accumulate into is a reduction.
! RUN: flang-py -fopenacc %s -o %t 2>&1 | FileCheck %s --check-prefix=WARN
! RUN: env OMP_NUM_THREADS=3 %t | FileCheck %s

program implied
  implicit none
  integer :: a(100), i, j, worst, total, mapped, own, running
  a = [(i, i = 1, 100)]
  worst = 0; total = 0; mapped = 0; own = 0; running = 0
  ! WARN-DAG: :[[# @LINE + 3]]:{{.*}} warning: 'worst' has no 'reduction' clause
  ! WARN-DAG: :[[# @LINE + 2]]:{{.*}} warning: 'total' has no 'reduction' clause
  ! WARN-DAG: :[[# @LINE + 1]]:{{.*}} warning: 'mapped' has no 'reduction' clause
  !$acc parallel loop copy(mapped)
  do i = 1, 100
    worst = max(worst, a(i))
    mapped = mapped + 1
    do j = 1, 2
      if (a(i) > 50) total = total + j
    end do
  end do
  ! WARN-DAG: :[[# @LINE + 1]]:{{.*}} warning: 'total' has no 'reduction' clause
  !$acc parallel loop auto
  do i = 1, 100
    total = total + 1
  end do
  ! WARN-NOT: warning:
  ! These stay private: one by its clause, and one because the loop uses its value.
  !$acc parallel loop firstprivate(own)
  do i = 1, 100
    own = own + 1
    running = running + 1
    a(i) = running
  end do
  ! CHECK: 100 250 100 0 0
  print *, worst, total, mapped, own, running
end program
