! Flang cannot reduce these arrays, so a copy stands in. It must hold the device's values.
! RUN: %like-serial %s %t
module copies_m
  implicit none
contains
  subroutine count_up(bins, on_device)
    integer, optional :: bins(4)
    logical :: on_device
    integer :: i
    !$acc parallel loop reduction(+:bins) if(on_device)
    do i = 1, 100
      if (present(bins)) bins(1 + mod(i, 4)) = bins(1 + mod(i, 4)) + 1
    end do
  end subroutine
end module

program copies
  use copies_m
  implicit none
  logical :: seen(8)
  integer :: bins(4), i
  seen = .false.
  !$acc parallel loop reduction(.or.:seen) async(1)
  do i = 1, 100
    seen(1 + mod(i, 2)) = seen(1 + mod(i, 2)) .or. i > 50
  end do
  !$acc wait
  print *, seen

  bins = 0
  !$acc data copy(seen, bins)
  !$acc serial
  seen(8) = .true.
  bins(1) = 1000
  !$acc end serial
  !$acc parallel loop reduction(.or.:seen) present(seen)
  do i = 1, 100
    seen(4) = seen(4) .or. i > 50
  end do
  call count_up(bins, .true.)
  !$acc end data
  call count_up(bins, .false.)
  call count_up(on_device=.true.)
  print *, seen, bins
end program
