! A file with no directive attaches through the routines all the same.
! RUN: %for-gpu %s -o %t && flang-py-sim %t | FileCheck %s
program only_routines
  use, intrinsic :: iso_c_binding
  use openacc
  implicit none
  type :: box
    integer, pointer :: p(:)
  end type
  type(box) :: x
  type(c_ptr) :: on_device(1)
  allocate(x%p(3))
  call acc_copyin(x)
  call acc_create(x%p)
  call show()
  call acc_detach(x%p)
  call show()
  call acc_attach(x%p)
  call show()
  ! CHECK: T F
  ! CHECK-NEXT: F T
  ! CHECK-NEXT: T F
contains
  subroutine show()
    call acc_memcpy_from_device(on_device, acc_deviceptr(x), 8_c_size_t)
    print *, c_associated(on_device(1), acc_deviceptr(x%p)), c_associated(on_device(1), c_loc(x%p))
  end subroutine
end program
