! Code that promises to meet no infinity must not start a maximum from one.
! RUN: flang -fc1 -fopenacc -ffast-math -emit-hlfir %s -o - | fir-opt-py --acc-repair-frontend | FileCheck %s

! CHECK-COUNT-2: arith.constant -3.40282347E+38 : f32
subroutine peak(top, tops)
  real :: top, tops(4)
  !$acc parallel reduction(max:top, tops(2:3))
  top = max(top, tops(2))
  !$acc end parallel
end
