! Flang 22 leaves one postAlloc and one postDealloc for the whole block, on its terminator.
! RUN: flang -fc1 -fopenacc -emit-hlfir %s -o - | fir-opt-py --acc-declare-action-conversion | FileCheck %s
! RUN: flang -fc1 -fopenacc -emit-fir %s -o - | fir-opt-py --acc-declare-action-conversion | FileCheck %s

subroutine resize(a, n)
  real :: a(10)
  real, allocatable :: x(:), y(:), host_only(:)
  real, pointer :: p(:)
  !$acc declare create(x, y, p)
  ! CHECK: acc.data
  !$acc data copy(a)
  ! CHECK:      fir.store %{{.*}} to %[[X:[0-9#]+]] : !fir.ref<!fir.box<!fir.heap
  ! CHECK-NEXT: fir.call @_QFresizeEx_acc_declare_post_alloc(%[[X]])
  ! CHECK-NOT:  _post_
  ! CHECK:      fir.call @_FortranAPointerAllocate
  ! CHECK-NEXT: fir.call @_QFresizeEp_acc_declare_post_alloc(
  allocate(x(n), p(n))
  ! CHECK:      fir.call @_FortranAAllocatableAllocate
  ! CHECK-NEXT: fir.call @_QFresizeEy_acc_declare_post_alloc(
  allocate(y(n), stat=n)
  ! CHECK-NOT:  _post_
  allocate(host_only(n))
  ! CHECK:      fir.freemem
  ! CHECK:      fir.store %{{.*}} to %[[X]] :
  ! CHECK-NEXT: fir.call @_QFresizeEx_acc_declare_post_dealloc(%[[X]])
  ! CHECK:      fir.call @_FortranAPointerDeallocate
  ! CHECK-NEXT: fir.call @_QFresizeEp_acc_declare_post_dealloc(
  deallocate(x, p)
  ! CHECK-NOT:  fir.call @{{.*}}_post_
  ! CHECK:      acc.terminator
  deallocate(host_only)
  !$acc end data
end
