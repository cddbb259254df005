! One small procedure for each shape that an OpenACC compute construct or loop takes in Flang's IR.
module shapes
  implicit none
  type :: point
    real :: x, y
  end type
contains
  subroutine reduce_on_each(a, n, s, lo, hi, ok)
    integer :: n, i
    real :: a(n), s, lo, hi
    logical :: ok
    !$acc parallel reduction(+:s) copyin(a)
    s = s + a(1)
    !$acc end parallel
    !$acc serial reduction(min:lo) copy(lo)
    lo = min(lo, a(2))
    !$acc end serial
    !$acc kernels loop reduction(max:hi) reduction(.and.:ok)
    do i = 1, n
      hi = max(hi, a(i))
      ok = ok .and. a(i) > 0
    end do
  end subroutine

  subroutine reduce_arrays(fixed, assumed, grown, n)
    integer :: n, i, fixed(8)
    real :: assumed(:)
    real, allocatable :: grown(:)
    !$acc parallel loop reduction(+:fixed(2:5)) reduction(+:assumed) reduction(*:grown)
    do i = 1, n
      fixed(3) = fixed(3) + i
      assumed(1) = assumed(1) + i
      grown(1) = grown(1) * i
    end do
    !$acc parallel reduction(+:fixed) reduction(+:assumed) reduction(*:grown) async(2)
    assumed(1) = assumed(1) + fixed(1) + grown(1)
    !$acc end parallel
  end subroutine

  subroutine copies(a, w, p, c, n)
    integer :: n, i
    real :: a(n), w(:), t(4)
    type(point) :: p
    complex :: c
    !$acc parallel firstprivate(w, p, n) private(t) num_gangs(2, 3) vector_length(n)
    !$acc loop gang(dim:2) reduction(+:c)
    do i = n, 1, -2
      t(1) = w(i) + p%x
      a(i) = t(1)
      c = c + t(1)
    end do
    !$acc end parallel
  end subroutine

  subroutine sections(a, b, c, p, n, m)
    integer :: n, m, i
    real :: a(0:9), b(:, :), c(20)
    real, pointer :: p(:)
    !$acc parallel firstprivate(a(2:n), b(1:m, 2:n)) private(p(2:m))
    !$acc loop reduction(+:c(3:9))
    do i = 2, n
      c(3) = c(3) + a(i) + b(1, i) + p(2)
    end do
    !$acc end parallel
  end subroutine

  subroutine nests(b, n, m)
    integer :: n, m, i, j
    real :: b(n, m)
    !$acc parallel loop collapse(2) gang(static:4) vector
    do j = 1, m
      do i = 1, n
        b(i, j) = 0
      end do
    end do
    !$acc parallel loop tile(4, *)
    do j = 1, m
      do i = 1, n
        b(i, j) = 1
      end do
    end do
    !$acc kernels
    !$acc loop independent gang(num:8) worker(4) vector(32)
    do j = 1, m
      !$acc loop seq
      do i = 1, n
        !$acc cache(b(i:i + 1, j))
        b(i, j) = b(i + 1, j)
      end do
    end do
    do concurrent(i=1:n, j=1:m)
      b(i, j) = 2
    end do
    b = b + 1
    !$acc end kernels
    !$acc parallel loop collapse(force:2)
    do j = 1, m
      b(1, j) = 3
      do i = 1, n
        b(i, j) = 4
      end do
    end do
  end subroutine

  subroutine jumps(a, n, s)
    integer :: n, i, j
    real :: a(n), s, t
    !$acc parallel loop private(t) reduction(+:s)
    do i = 1, n
      t = a(i)
      if (t < 0) cycle
      do j = 1, n
        if (a(j) > t) exit
        s = s + 1
      end do
    end do
    !$acc serial private(t) reduction(+:s)
    t = 0
    do while (t < s)
      t = t + 1
    end do
    if (t > 3) go to 10
    s = s + t
10  continue
    !$acc end serial
    !$acc parallel loop
    do i = 1, n
      select case (i)
      case (1)
        a(i) = 0
      case default
        if (a(i) > 9) stop 1
      end select
    end do
  end subroutine

  subroutine leaves(a, n)
    integer :: n, i
    real :: a(n)
    !$acc loop seq
    do i = 1, n
      if (a(i) < 0) return
      a(i) = 1
    end do
    a(1) = 2
  end subroutine

  subroutine queues(a, n, q, count)
    integer :: n, q, i, count
    real :: a(n)
    !$acc parallel loop async(q) wait(1, 2) device_type(nvidia) async(3) vector_length(64) vector
    do i = 1, n
      !$acc atomic update
      count = count + 1
      !$acc atomic capture
      count = count + 1
      a(i) = count
      !$acc end atomic
    end do
    !$acc kernels async wait(devnum:1:q) if(n > 3)
    a(1) = 0
    !$acc end kernels
    !$acc serial wait
    call scale(a, n)
    !$acc end serial
  end subroutine

  subroutine scale(a, n)
    !$acc routine vector
    integer :: n, i
    real :: a(n), s
    s = 0
    !$acc loop vector reduction(+:s)
    do i = 1, n
      s = s + a(i)
    end do
    a(1) = s
  end subroutine
end module
