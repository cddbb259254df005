! The new descriptors keep strides, bounds, lengths and absence, also when LLVM optimizes.
! On the host a device address is the host's own.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: flang -fc1 -fopenacc -emit-hlfir %s -o in.mlir
! RUN: fir-opt-py --acc-use-device-canonicalizer --acc-specialize-for-host=enable-host-fallback in.mlir -o out.mlir
! RUN: flang -fc1 -O2 -emit-obj -mrelocation-model pic out.mlir -o out.o && flang out.o -o out
! RUN: ./out | FileCheck %s

! CHECK:      21. 2 1 4. ghixy 2 3 F F
! CHECK-NEXT: 21. 2 1 4. ghixy 2 3 T T
! CHECK-NEXT: 9. 5. 1.
! CHECK-NEXT: 5. 6. 3
module callee
  type item
    integer :: key
  end type
contains
  subroutine show(section, pointer, words, names, items, maybe, maybe_allocated)
    real :: section(2:, :)
    real, pointer :: pointer(:)
    character(*) :: words(:)
    character(:), allocatable :: names(:)
    class(item) :: items(:)
    real, optional :: maybe(:)
    real, allocatable, optional :: maybe_allocated(:)
    !$acc host_data use_device(section, pointer, words, names, items, maybe, maybe_allocated)
    print *, section(3, 2), lbound(section), pointer(5), words(2), names(0), len(names), &
      items(2)%key, present(maybe), present(maybe_allocated)
    if (present(maybe)) print *, maybe
    if (present(maybe_allocated)) print *, maybe_allocated, lbound(maybe_allocated)
    !$acc end host_data
  end
end

use callee
real, target :: grid(6, 6), line(9)
real, pointer :: thirds(:)
real, allocatable :: pair(:)
character(3) :: words(4) = ['abc', 'def', 'ghi', 'jkl']
character(:), allocatable :: names(:)
type(item) :: items(4)
grid = reshape([(i, i = 1, 36)], [6, 6])
line = [(i, i = 1, 9)]
thirds(4:) => line(::3)
items%key = [1, 2, 3, 4]
allocate(names(0:1), source=['xy', 'zw'])
allocate(pair(3:4), source=[5.0, 6.0])
call show(grid(::2, ::3), thirds, words(::2), names, items(::2))
call show(grid(::2, ::3), thirds, words(::2), names, items(::2), line(9:1:-4), pair)
end
