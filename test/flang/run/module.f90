! RUN: flang-py -fopenacc %s -o %t && %t | FileCheck %s

program library
  use openacc
  use, intrinsic :: iso_c_binding
  implicit none
  type bound
    integer, allocatable :: values(:)
  contains
    procedure, nopass :: test => acc_async_test_all
  end type
  type(bound) :: object
  integer, target :: a(4) = [1, 2, 3, 4], b(4) = 0
  integer :: device
  character(8) :: name
  logical :: inside
  type(c_ptr) :: buffer

  device = acc_get_device_type()
  call acc_init(device)
  call acc_set_device_num(0, device)
  call acc_get_property_string(0, device, acc_property_name, name)
  ! CHECK: T 1 0 0 1 host
  print *, device == acc_device_host, acc_get_num_devices(acc_device_default), &
    acc_get_num_devices(acc_device_nvidia), acc_get_device_num(device), &
    acc_get_property(0, device, acc_property_shared_memory_support), name

  !$acc serial copyout(inside)
  inside = acc_on_device(acc_device_host) .and. .not. acc_on_device(acc_device_not_host)
  !$acc end serial
  !$acc set default_async(7)
  !$acc set default_async(8) if(.not. inside)
  ! CHECK: T 7 T 2
  print *, inside, acc_get_default_async(), acc_async_test(7), acc_wait_any(2, [acc_async_sync, 7])

  call acc_copyin(object)
  call acc_create(a(1), c_sizeof(a))
  call acc_update_device_async(a, async_arg=1)
  buffer = acc_malloc(c_sizeof(a))
  call acc_memcpy_to_device(buffer, a, c_sizeof(a))
  call acc_memcpy_from_device_async(b, buffer, 8_c_size_t, 1)
  call acc_wait_all()
  call acc_free(buffer)
  ! CHECK: 1 2 0 0 T T
  print *, b, acc_is_present(a), c_associated(acc_deviceptr(a), c_loc(a))
end program
