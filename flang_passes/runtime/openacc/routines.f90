! The OpenACC run-time routines for a host that is its own device. Memory is shared and all work is
! synchronous, so most have nothing to do. They are external, since openacc_lib.h offers them too.
! Routines that do the same are entries of one procedure.

! Devices

integer(4) function acc_get_num_devices(dev_type)
  use openacc_host
  integer(4), intent(in) :: dev_type
  acc_get_num_devices = merge(1, 0, is_host(dev_type))
end function

integer(4) function acc_get_device_type()
  use openacc_host
  acc_get_device_type = acc_device_host
end function

integer(4) function acc_get_device_num(dev_type)
  use openacc_host
  integer(4), intent(in) :: dev_type
  acc_get_device_num = merge(0, -1, is_host(dev_type))
end function

logical(4) function acc_on_device(dev_type)
  use openacc_host
  integer(4), intent(in) :: dev_type
  acc_on_device = is_host(dev_type)
end function

! The device has no memory of its own, and zero is the answer for a property that has no value.
integer(c_size_t) function acc_get_property(dev_num, dev_type, property)
  use openacc_host
  use openacc, only: acc_property_shared_memory_support
  integer(4), intent(in) :: dev_num, dev_type, property
  acc_get_property = 0
  if (is_host(dev_type) .and. property == acc_property_shared_memory_support) acc_get_property = 1
end function

subroutine acc_get_property_string(dev_num, dev_type, property, string)
  use openacc_host
  use openacc, only: acc_property_name, acc_property_vendor, acc_property_driver
  integer(4), intent(in) :: dev_num, dev_type, property
  character(*), intent(out) :: string
  string = ''
  if (.not. is_host(dev_type)) return
  select case (property)
  case (acc_property_name)
    string = 'host'
  case (acc_property_vendor)
    string = 'flang-passes'
  case (acc_property_driver)
    string = 'OpenMP'
  end select
end subroutine

subroutine acc_init(dev_type)
  integer(4), intent(in) :: dev_type, dev_num
  entry acc_shutdown(dev_type)
  entry acc_set_device_type(dev_type)
  entry acc_init_device(dev_num, dev_type)
  entry acc_shutdown_device(dev_num, dev_type)
  entry acc_set_device_num(dev_num, dev_type)
end subroutine

! Queues

integer(4) function acc_get_default_async()
  use openacc_host
  acc_get_default_async = default_queue
end function

subroutine acc_set_default_async(async_arg)
  use openacc_host
  integer(4), intent(in) :: async_arg
  if (async_arg == acc_async_default) then
    default_queue = first_default_queue
  else if (async_arg /= acc_async_noval) then
    default_queue = async_arg
  end if
end subroutine

logical(4) function acc_async_test(wait_arg) result(done)
  integer(4), intent(in) :: wait_arg, dev_num
  entry acc_async_test_device(wait_arg, dev_num) result(done)
  entry acc_async_test_all() result(done)
  entry acc_async_test_all_device(dev_num) result(done)
  done = .true.
end function

subroutine acc_wait(wait_arg)
  integer(4), intent(in) :: wait_arg, async_arg, dev_num
  entry acc_wait_device(wait_arg, dev_num)
  entry acc_wait_async(wait_arg, async_arg)
  entry acc_wait_device_async(wait_arg, async_arg, dev_num)
  entry acc_wait_all()
  entry acc_wait_all_device(dev_num)
  entry acc_wait_all_async(async_arg)
  entry acc_wait_all_device_async(async_arg, dev_num)
  entry acc_async_wait(wait_arg)
  entry acc_async_wait_all()
end subroutine

! Every queue is done, so this is the position of the first that is not acc_async_sync, or -1.
integer(4) function acc_wait_any(count, wait_arg) result(position)
  use openacc_host
  integer(4), intent(in) :: count, wait_arg(*), dev_num
  entry acc_wait_any_device(count, wait_arg, dev_num) result(position)
  position = findloc(wait_arg(:count) /= acc_async_sync, .true., dim=1)
  if (position == 0) position = -1
end function

! Data

subroutine acc_f_copyin(data_arg, bytes, async_arg)
  integer :: data_arg(..), ptr_addr(..)
  integer(4), intent(in), optional :: bytes(..), async_arg(..)
  entry acc_f_copyin_async(data_arg, bytes, async_arg)
  entry acc_f_create(data_arg, bytes, async_arg)
  entry acc_f_create_async(data_arg, bytes, async_arg)
  entry acc_f_copyout(data_arg, bytes, async_arg)
  entry acc_f_copyout_async(data_arg, bytes, async_arg)
  entry acc_f_copyout_finalize(data_arg, bytes, async_arg)
  entry acc_f_copyout_finalize_async(data_arg, bytes, async_arg)
  entry acc_f_delete(data_arg, bytes, async_arg)
  entry acc_f_delete_async(data_arg, bytes, async_arg)
  entry acc_f_delete_finalize(data_arg, bytes, async_arg)
  entry acc_f_delete_finalize_async(data_arg, bytes, async_arg)
  entry acc_f_update_device(data_arg, bytes, async_arg)
  entry acc_f_update_device_async(data_arg, bytes, async_arg)
  entry acc_f_update_self(data_arg, bytes, async_arg)
  entry acc_f_update_self_async(data_arg, bytes, async_arg)
  entry acc_f_attach(ptr_addr, async_arg)
  entry acc_f_detach(ptr_addr, async_arg)
  entry acc_f_detach_finalize(ptr_addr, async_arg)
end subroutine

subroutine acc_map_data(data_arg, data_dev, bytes)
  use openacc_host
  integer :: data_arg(..)
  type(c_ptr), value :: data_dev
  integer(4), intent(in) :: bytes(..)
  entry acc_unmap_data(data_arg)
end subroutine

logical(4) function acc_is_present(data_arg, bytes)
  integer :: data_arg(..)
  integer(4), intent(in), optional :: bytes(..)
  acc_is_present = .true.
end function

type(c_ptr) function acc_deviceptr(data_arg)
  use openacc_host
  integer, target :: data_arg(..)
  acc_deviceptr = c_loc(data_arg)
end function

type(c_ptr) function acc_hostptr(data_dev)
  use openacc_host
  type(c_ptr), value :: data_dev
  acc_hostptr = data_dev
end function

type(c_ptr) function acc_malloc(bytes)
  use openacc_host
  integer(c_size_t), value :: bytes
  acc_malloc = c_null_ptr
  if (bytes > 0) acc_malloc = malloc(bytes)
end function

subroutine acc_free(data_dev)
  use openacc_host
  type(c_ptr), value :: data_dev
  call free(data_dev)
end subroutine

subroutine acc_f_memcpy_to_device(data_dev_dest, data_host_src, bytes, async_arg)
  use openacc_host
  type(c_ptr), value :: data_dev_dest
  integer, target :: data_host_src(..)
  integer(c_size_t), value :: bytes
  integer(4), intent(in), optional :: async_arg(..)
  call memmove(data_dev_dest, c_loc(data_host_src), bytes)
end subroutine

subroutine acc_f_memcpy_from_device(data_host_dest, data_dev_src, bytes, async_arg)
  use openacc_host
  integer, target :: data_host_dest(..)
  type(c_ptr), value :: data_dev_src
  integer(c_size_t), value :: bytes
  integer(4), intent(in), optional :: async_arg(..)
  call memmove(c_loc(data_host_dest), data_dev_src, bytes)
end subroutine

subroutine acc_f_memcpy_device(data_dev_dest, data_dev_src, bytes, async_arg)
  use openacc_host
  type(c_ptr), value :: data_dev_dest, data_dev_src
  integer(c_size_t), value :: bytes
  integer(4), intent(in), optional :: async_arg(..)
  call memmove(data_dev_dest, data_dev_src, bytes)
end subroutine

subroutine acc_f_memcpy_d2d(data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src, async_arg)
  use openacc_host
  integer, target :: data_arg_dest(..), data_arg_src(..)
  integer(4), intent(in) :: bytes, dev_num_dest, dev_num_src
  integer(4), intent(in), optional :: async_arg(..)
  call memmove(c_loc(data_arg_dest), c_loc(data_arg_src), int(bytes, c_size_t))
end subroutine
