! An access keeps its line when LLVM hoists it out of the loop over the blocks, or out of the user's.
! RUN: %for-gpu %s -o %t && not flang-py-sim %t 2>&1 | FileCheck %s
! RUN: not flang-py-sim %t invariant 2>&1 | FileCheck %s --check-prefix=INVARIANT
program hoisted
  type :: table
    integer, allocatable :: entries(:)
  end type
  type(table) :: unmapped
  integer :: sums(64), i, j, n
  unmapped%entries = [(i, i = 1, 64)]
  n = 100*command_argument_count()
  !$acc enter data copyin(unmapped)
  if (n == 0) then
    !$acc parallel loop present(unmapped)
    do i = 1, 64
      ! CHECK: sim-hoisted-access.f90:[[# @LINE + 1]]: error: host address in a kernel
      sums(i) = unmapped%entries(i)
    end do
  else
    !$acc parallel loop present(unmapped)
    do i = 1, 64
      sums(i) = i
      do j = 1, n
        ! INVARIANT: sim-hoisted-access.f90:[[# @LINE + 1]]: error: host address in a kernel
        sums(i) = ieor(3*sums(i), unmapped%entries(1))
      end do
    end do
  end if
  print *, sum(sums)
end program
