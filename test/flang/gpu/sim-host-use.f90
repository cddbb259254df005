! The host uses a device address inside Flang's runtime. The simulator finds the Fortran line, and
! what the program printed before is not lost.
! RUN: %for-gpu -g %s -o %t && not flang-py-sim %t > %t.out 2> %t.err
! RUN: FileCheck %s --input-file=%t.err && FileCheck %s --input-file=%t.out --check-prefix=OUT
! OUT: before
program host_use
  integer :: a(10)
  a = 1
  print *, 'before'
  !$acc data copy(a)
  !$acc host_data use_device(a)
  call show(a)
  !$acc end host_data
  !$acc end data
end program

subroutine show(a)
  integer :: a(10)
  ! CHECK: sim-host-use.f90:[[# @LINE + 1]]: error: device memory used on the host: the host reads offset {{.*}} of 'a'
  print *, a
end subroutine
