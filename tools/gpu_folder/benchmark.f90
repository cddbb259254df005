! Four kernels in OpenACC, as a user would write them. benchmark.cu has the same in CUDA C.
! Prints each one's best time in microseconds, with the wait for it, after checking its result.
module kernels
  implicit none
contains
  subroutine triad(a, b, c)
    real(8) :: a(:), b(:), c(:)
    integer :: i
    !$acc parallel loop present(a, b, c)
    do i = 1, size(a)
      a(i) = b(i) + 3*c(i)
    end do
  end subroutine

  real(8) function sum_of(a) result(total)
    real(8) :: a(:)
    integer :: i
    total = 0
    !$acc parallel loop present(a) reduction(+:total)
    do i = 1, size(a)
      total = total + a(i)
    end do
  end function

  subroutine stencil(new, old, n)
    integer :: n, i, j
    real(8) :: new(n, n), old(n, n)
    !$acc parallel loop collapse(2) present(new, old)
    do j = 2, n - 1
      do i = 2, n - 1
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))/4
      end do
    end do
  end subroutine

  subroutine transposed(new, old, n)
    integer :: n, i, j
    real(8) :: new(n, n), old(n, n)
    !$acc parallel loop tile(32, 32) present(new, old)
    do j = 1, n
      do i = 1, n
        new(i, j) = old(j, i)
      end do
    end do
  end subroutine
end module

program benchmark
  use kernels
  implicit none
  character(*), parameter :: names(4) = [character(9) :: 'triad', 'sum', 'stencil', 'transpose']
  real(8), allocatable :: a(:), b(:), c(:)
  real(8) :: total, best
  integer(8) :: start, finish, rate
  integer :: n, i, kernel, run

  n = side()
  allocate(a(n*n), b(n*n), c(n*n))
  do i = 1, n*n
    b(i) = mod(i - 1, 1009)
  end do
  c = 2
  !$acc data create(a) copyin(b, c)
  do kernel = 1, 4
    best = huge(best)
    do run = 1, 20
      call system_clock(start, rate)
      select case (kernel)
      case (1); call triad(a, b, c)
      case (2); total = sum_of(b)
      case (3); call stencil(a, b, n)
      case (4); call transposed(a, b, n)
      end select
      call system_clock(finish)
      best = min(best, 1d6*(finish - start)/rate)
    end do
    !$acc update self(a)
    if (.not. is_right(a, b)) error stop 'wrong result of '//names(kernel)
    print '(a, 1x, f0.1)', trim(names(kernel)), best
  end do
  !$acc end data
contains
  integer function side()
    character(20) :: text
    call get_command_argument(1, text)
    read (text, *) side
  end function

  logical function is_right(new, old)
    real(8) :: new(n, n), old(n, n)
    select case (kernel)
    case (1); is_right = all(new == old + 6)
    case (2); is_right = total == sum(old)
    case (3)
      is_right = all(4*new(2:n - 1, 2:n - 1) == old(:n - 2, 2:n - 1) + old(3:, 2:n - 1) &
                                                + old(2:n - 1, :n - 2) + old(2:n - 1, 3:))
    case default; is_right = all(new == transpose(old))
    end select
  end function
end program
