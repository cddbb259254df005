! What queued work may rely on while the host goes on.
! RUN: %for-gpu %s -o %t && flang-py-sim %t | FileCheck %s
program queues
  use openacc
  implicit none
  character(*), parameter :: row = '(a, *(1x, i0))'
  integer :: a(3), b(3), weights(2), i, step

  ! Values are those at the time of queueing, and the host's later ones survive.
  a = 0
  !$acc enter data copyin(a) async(1)
  do step = 1, 3
    weights = [step, 10*step]
    !$acc serial present(a) firstprivate(weights) async(1)
    a(step) = sum(weights)
    !$acc end serial
    !$acc kernels present(a) async(1)
    a(step) = a(step) + 100*step
    !$acc end kernels
  end do
  call acc_copyout_async(a, 1)
  ! CHECK: queued 0 0 0{{$}}
  print row, 'queued', a
  i = acc_wait_any(2, [acc_async_sync, 1])
  ! CHECK-NEXT: done 111 222 333 4 2{{$}}
  print row, 'done', a, step, i

  ! Memory that one queue still uses does not go to another.
  b = 7
  !$acc set default_async(5)
  !$acc parallel loop copy(a) async
  do i = 1, 3
    a(i) = a(i) + 1
  end do
  !$acc parallel loop copy(b) async(2)
  do i = 1, 3
    b(i) = b(i) + i
  end do
  call acc_wait_async(5, 2)
  !$acc wait(2)
  ! CHECK-NEXT: apart 112 223 334 8 9 10{{$}}
  print row, 'apart', a, b

  !$acc data copy(b)
  !$acc serial async(3)
  b(1) = -1
  !$acc end serial
  !$acc end data
  ! CHECK-NEXT: ended -1 9 10{{$}}
  print row, 'ended', b
end program
