! RUN: %like-serial %s %t -O2
! RUN: %like-serial %s %t -g -Xfir-opt --cuf-alloc-delay
! RUN: %like-serial %s %t -fno-openacc-threads

program loops
  implicit none
  integer :: grid(11, 5, 4), i, j, k, total, extent
  integer(8) :: wide

  do extent = -1, 11, 4
    grid = 0
    !$acc parallel loop collapse(3)
    do k = 4, 1, -1
      do j = 1, min(extent, 5), 2
        do i = 1, extent
          grid(i, j, k) = grid(i, j, k) + i + 20*j + 300*k
        end do
      end do
    end do
    !$acc parallel loop gang(static:3) collapse(2)
    do j = 1, 5
      do i = extent, 1, -3
        grid(i, j, 1) = grid(i, j, 1) + 1
      end do
    end do
    !$acc parallel loop tile(4, 2)
    do j = 1, 5
      do i = 2, extent
        grid(i, j, 2) = grid(i, j, 2) + i*j
      end do
    end do
    call show
  end do

  !$acc parallel num_gangs(2, 3)
  !$acc loop gang(dim:2)
  do k = 1, 4
    !$acc loop gang(dim:1)
    do j = 1, 5
      !$acc loop worker vector
      do wide = 1, 11
        grid(wide, j, k) = grid(wide, j, k) + 1
      end do
    end do
  end do
  !$acc end parallel
  !$acc parallel loop
  do concurrent (i = 1:11, j = 1:5)
    grid(i, j, 3) = grid(i, j, 3) + i - j
  end do
  call show

  ! Flang makes loops of branches out of these.
  total = 0
  !$acc parallel loop reduction(+:total)
  do i = 11, 1, -extent/7
    if (i == 5) cycle
    do j = 1, 5
      if (j > i) exit
      grid(i, j, 4) = grid(i, j, 4) + j
    end do
    total = total + j
  end do
  !$acc parallel loop gang collapse(2) num_gangs(5)
  do j = 1, 5
    do i = 1, 11
      do while (grid(i, j, 1) > 50)
        grid(i, j, 1) = grid(i, j, 1)/3
      end do
      select case (i)
      case (1:4)
        grid(i, j, 2) = grid(i, j, 2) + 1
      case (12)
        stop 1
      end select
    end do
  end do
  call show
  print *, total

  !$acc kernels
  do i = 2, 11
    grid(i, 1, 1) = grid(i - 1, 1, 1) + 1
  end do
  !$acc loop independent
  do k = 1, 4
    grid(:, 2, k) = grid(11:1:-1, 2, k) + k
  end do
  !$acc end kernels
  call show
contains
  subroutine show
    print *, sum(reshape(grid, [220])*[(i, i = 1, 220)])
  end subroutine
end program
