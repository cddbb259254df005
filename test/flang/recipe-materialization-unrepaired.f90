! RUN: flang -fc1 -fopenacc -emit-hlfir %s -o %t.mlir
! RUN: fir-opt-py %t.mlir --acc-recipe-materialization -o %t.alone 2>&1 | FileCheck %s
! RUN: fir-opt-py %t.mlir --acc-repair-frontend --acc-recipe-materialization | diff - %t.alone
! RUN: flang -fc1 -fopenacc -emit-hlfir %s -o - | fir-opt-py --acc-repair-frontend --acc-recipe-materialization 2>&1 | FileCheck %s --check-prefix=REPAIRED
! RUN: flang -fc1 -fopenacc -emit-fir %s -o - | fir-opt-py --acc-codegen-pipeline 2>&1 | FileCheck %s --check-prefix=REPAIRED

! CHECK: warning: the body uses the original of 'total', and not its reduction copy; run 'acc-repair-frontend' first
! CHECK-NOT: warning:
! REPAIRED-NOT: warning:
! REPAIRED: acc.reduction_init
subroutine add_up(a, total)
  real :: a(100), total
  !$acc parallel loop reduction(+:total)
  do i = 1, 100
    total = total + a(i)
  end do
end
