! An update that Flang can fold is still a valid capture.
! RUN: %like-serial %s %t -O2

program captures
  integer, parameter :: none = 0
  integer :: same, zero, seen(8, 2), i
  same = 4; zero = 5
  !$acc parallel loop copy(same, zero)
  do i = 1, 8
    !$acc atomic capture
    seen(i, 1) = same
    same = same + none
    !$acc end atomic
    !$acc atomic capture
    zero = iand(zero, none)
    seen(i, 2) = zero
    !$acc end atomic
  end do
  print *, sum(seen), same, zero
end program
