! A region that `if` or `self` keeps on the host still has its private copies.
! RUN: flang-py -fopenacc %s -o %t 2>&1 | count 0
! RUN: env OMP_NUM_THREADS=3 %t | FileCheck %s

program fallback
  implicit none
  call run(.true., 5)
  call run(.false.)
  ! CHECK-COUNT-2: parallel 1 2 3 4 4 4 9 -1 out 12 24 36 sum 82
contains
  subroutine run(offload, extra)
    logical :: offload
    integer, optional :: extra
    integer :: mine, first, unnamed, work(3), out(3), total, i, j
    integer, allocatable :: heap(:)
    mine = 1; first = 2; unnamed = 3; work = 4; heap = [9]; total = 10; j = -1
    !$acc parallel loop if(offload) private(mine, work) firstprivate(first, heap, extra) reduction(+:total)
    do i = 1, 3
      mine = i; unnamed = first; work = heap(1)
      if (present(extra)) extra = 0
      do j = 1, 3
        work(j) = work(j) + unnamed + 1
      end do
      out(i) = mine*work(2)
      total = total + out(i)
    end do
    !$acc serial self(.not. offload) firstprivate(first, heap)
    first = -2; heap = -9
    !$acc end serial
    !$acc kernels loop if(offload) private(mine, work)
    do i = 1, 3
      mine = i; work = mine
    end do
    ! The copies take no more stack as time goes on.
    do i = 1, 200000
      !$acc serial if(offload) private(work)
      work = i
      call use(work)
      !$acc end serial
    end do
    print '(a, 8(1x, i0), a, 3(1x, i0), a, i0)', 'parallel', mine, first, unnamed, work, heap, j, &
      ' out', out, ' sum ', total
  end subroutine

  subroutine use(work)
    integer :: work(3)
  end subroutine
end program
