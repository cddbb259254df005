! Each device has its own data and queues, and each host thread its own current device.
! RUN: %for-gpu -fopenmp %s -o %t
! RUN: flang-py-sim %t | FileCheck %s
! RUN: env ACC_DEVICE_NUM=1 flang-py-sim %t | FileCheck %s --check-prefix=SECOND
program devices
  use openacc
  implicit none
  character(*), parameter :: row = '(a, *(1x, i0))'
  integer :: a(4), b(4), totals(8), d, i

  ! CHECK: start 2 0{{$}}
  ! SECOND: start 2 1{{$}}
  print row, 'start', acc_get_num_devices(acc_device_nvidia), acc_get_device_num(acc_device_nvidia)
  a = 0
  do d = 0, 1
    !$acc set device_num(d)
    !$acc enter data copyin(a) create(b) async(1)
    !$acc parallel loop present(a) async(1)
    do i = 1, 4
      a(i) = 10*(d + 1) + i
    end do
  end do
  call acc_wait_device(1, 0)
  call acc_wait_device(1, 1)
  call acc_memcpy_d2d(b, a, 16, 1, 0)
  !$acc parallel loop present(a, b) async(2)
  do i = 1, 4
    a(i) = a(i) + 100*b(i)
  end do
  !$acc update self(a) wait(2) async(3)
  do while (.not. acc_async_test(3))
  end do
  ! CHECK-NEXT: joined 1121 1222 1323 1424{{$}}
  print row, 'joined', a
  !$acc shutdown
  ! CHECK-NEXT: shut down F
  print '(a, 1x, l1)', 'shut down', acc_is_present(a)

  b = [1, 2, 3, 4]
  !$omp parallel do num_threads(4)
  do d = 1, 8
    call acc_set_device_num(mod(d, 2), acc_device_nvidia)
    call weigh(b, d, totals(d))
  end do
  ! CHECK-NEXT: threads 500 1000 1500 2000 2500 3000 3500 4000{{$}}
  print row, 'threads', totals
contains
  subroutine weigh(x, weight, total)
    integer :: x(4), weight, total, i, pass
    total = 0
    do pass = 1, 50
      !$acc parallel loop copyin(x) reduction(+:total) async(weight)
      do i = 1, 4
        total = total + weight*x(i)
      end do
      !$acc wait(weight)
    end do
  end subroutine
end program
