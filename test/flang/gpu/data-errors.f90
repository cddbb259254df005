! The runtime's messages.
! RUN: %for-gpu %s -o %t
! RUN: not flang-py-sim %t absent 2>&1 | FileCheck %s --check-prefix=ABSENT
! RUN: not flang-py-sim %t partly 2>&1 | FileCheck %s --check-prefix=PARTLY
! RUN: not flang-py-sim %t size 2>&1 | FileCheck %s --check-prefix=SIZE
! RUN: not flang-py-sim %t number 2>&1 | FileCheck %s --check-prefix=NUMBER
! RUN: not flang-py-sim %t host 2>&1 | FileCheck %s --check-prefix=HOST
! RUN: not flang-py-sim %t unmap 2>&1 | FileCheck %s --check-prefix=UNMAP
! RUN: env CUDA_VISIBLE_DEVICES= not %t absent 2>&1 | FileCheck %s --check-prefix=NONE
! RUN: env CUDA_VISIBLE_DEVICES= %t count | FileCheck %s --check-prefix=COUNT
program errors
  use openacc
  implicit none
  character(6) :: what
  integer :: a(10)
  call get_command_argument(1, what)
  a = 0
  select case (what)
  case ('absent')
    ! NONE: data-errors.f90:[[# @LINE + 2]]: error: this program needs an NVIDIA GPU, but
    ! ABSENT: data-errors.f90:[[# @LINE + 1]]: error: 'a' is not present on GPU 0
    !$acc update self(a)
  case ('partly')
    !$acc enter data copyin(a(1:5))
    ! PARTLY: data-errors.f90:[[# @LINE + 1]]: error: 'a(4:6)' is only partly present on GPU 0
    !$acc enter data copyin(a(4:6))
  case ('size')
    call clear(a)
  case ('number')
    ! NUMBER: acc_set_device_num: error: there is no GPU 2: the last is 1
    call acc_set_device_num(2, acc_device_nvidia)
  case ('host')
    call acc_set_device_type(acc_device_host)
    ! HOST: error: the host was chosen as the device, but this program was built for a GPU
    call clear(a)
  case ('unmap')
    call acc_copyin(a)
    ! UNMAP: acc_unmap_data: error: the data was not mapped by acc_map_data
    call acc_unmap_data(a)
  case ('count')
    ! COUNT: GPUs: 0
    print '(a, i0)', 'GPUs: ', acc_get_num_devices(acc_device_nvidia)
  end select
contains
  subroutine clear(x)
    integer :: x(*)
    ! SIZE: data-errors.f90:[[# @LINE + 1]]: error: 'x' is not present on GPU 0, and its size is unknown
    !$acc serial
    x(1) = 0
    !$acc end serial
  end subroutine
end program
