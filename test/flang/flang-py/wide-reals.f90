! Constants keep their bits on the way through the IR, whether or not a pass runs on it.
! RUN: flang %s -o %t && %t > %t.want
! RUN: flang-py -fopenacc %s -o %t && %t | diff - %t.want
! RUN: flang-py -Xfir-opt --cuf-alloc-delay %s -o %t && %t | diff - %t.want

integer, parameter :: wide = selected_real_kind(18)
real(wide) :: tenth, table(2) = [0.3_wide, 0.7_wide]
tenth = 0.1_wide
print *, tenth, table
end
