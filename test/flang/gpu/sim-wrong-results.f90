! Mistakes that shared memory forgives give wrong results on the simulator, with checks or without.
! RUN: %for-gpu %s -o %t && flang-py-sim %t > %t.out && FileCheck %s --input-file=%t.out
! RUN: flang-py-sim --no-checks %t | diff - %t.out
program wrong_results
  integer :: a(4)
  real(8) :: x(2)
  a = 1
  !$acc kernels copy(a) async(1)
  a = a + 1
  !$acc end kernels
  !$acc wait(2)
  ! CHECK: no wait 1
  print '(a, i2)', 'no wait', a(1)
  !$acc wait(1)
  ! CHECK: wait 2
  print '(a, i2)', 'wait', a(1)

  x = 1
  !$acc kernels copyout(a, x)
  a(1) = 0
  x(1) = 0
  !$acc end kernels
  ! CHECK: never set -370086 NaN
  print '(a, i8, f4.0)', 'never set', a(2), x(2)
end program
