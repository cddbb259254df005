! The OpenACC run-time interface, for the host and for GPUs.
! This file reads the same in fixed and in free form.

      integer, parameter :: openacc_version = 202211
      integer, parameter :: acc_device_kind = 4
      integer, parameter :: acc_device_property_kind = 4
      integer, parameter :: acc_device_property = 4
      integer, parameter :: acc_handle_kind = 4

      integer(4), parameter :: acc_device_none = 0
      integer(4), parameter :: acc_device_default = 1
      integer(4), parameter :: acc_device_host = 2
      integer(4), parameter :: acc_device_not_host = 3
      integer(4), parameter :: acc_device_nvidia = 4
      integer(4), parameter :: acc_device_radeon = 5
      integer(4), parameter :: acc_device_current = 10

      integer(4), parameter :: acc_property_memory = 1
      integer(4), parameter :: acc_property_free_memory = 2
      integer(4), parameter :: acc_property_shared_memory_support = 3
      integer(4), parameter :: acc_property_name = 65537
      integer(4), parameter :: acc_property_vendor = 65538
      integer(4), parameter :: acc_property_driver = 65539

      integer(4), parameter :: acc_async_noval = -1
      integer(4), parameter :: acc_async_sync = -2
      integer(4), parameter :: acc_async_default = -3

! Devices
      interface
        function acc_get_num_devices(dev_type)
          integer(4), intent(in) :: dev_type
          integer(4) :: acc_get_num_devices
        end function
        function acc_get_device_type()
          integer(4) :: acc_get_device_type
        end function
        function acc_get_device_num(dev_type)
          integer(4), intent(in) :: dev_type
          integer(4) :: acc_get_device_num
        end function
        function acc_on_device(dev_type)
          integer(4), intent(in) :: dev_type
          logical(4) :: acc_on_device
        end function
        function acc_get_property(dev_num, dev_type, property)
          use, intrinsic :: iso_c_binding, only: c_size_t
          integer(4), intent(in) :: dev_num, dev_type, property
          integer(c_size_t) :: acc_get_property
!dir$ ignore_tkr (k) dev_num
        end function
        subroutine acc_get_property_string(dev_num, dev_type,           &
     &      property, string)
          character(*), intent(out) :: string
          integer(4), intent(in) :: dev_num, dev_type, property
!dir$ ignore_tkr (k) dev_num
        end subroutine
        subroutine acc_set_device_type(dev_type)
          integer(4), intent(in) :: dev_type
        end subroutine
        subroutine acc_init(dev_type)
          integer(4), intent(in) :: dev_type
        end subroutine
        subroutine acc_shutdown(dev_type)
          integer(4), intent(in) :: dev_type
        end subroutine
        subroutine acc_set_device_num(dev_num, dev_type)
          integer(4), intent(in) :: dev_num, dev_type
!dir$ ignore_tkr (k) dev_num
        end subroutine
        subroutine acc_init_device(dev_num, dev_type)
          integer(4), intent(in) :: dev_num, dev_type
!dir$ ignore_tkr (k) dev_num
        end subroutine
        subroutine acc_shutdown_device(dev_num, dev_type)
          integer(4), intent(in) :: dev_num, dev_type
!dir$ ignore_tkr (k) dev_num
        end subroutine
      end interface

! Queues
      interface
        function acc_get_default_async()
          integer(4) :: acc_get_default_async
        end function
        subroutine acc_set_default_async(async_arg)
          integer(4), intent(in) :: async_arg
        end subroutine
        function acc_async_test(wait_arg)
          integer(4), intent(in) :: wait_arg
          logical(4) :: acc_async_test
!dir$ ignore_tkr (k) wait_arg
        end function
        function acc_async_test_device(wait_arg, dev_num)
          integer(4), intent(in) :: wait_arg, dev_num
          logical(4) :: acc_async_test_device
!dir$ ignore_tkr (k) wait_arg, (k) dev_num
        end function
        function acc_async_test_all()
          logical(4) :: acc_async_test_all
        end function
        function acc_async_test_all_device(dev_num)
          integer(4), intent(in) :: dev_num
          logical(4) :: acc_async_test_all_device
!dir$ ignore_tkr (k) dev_num
        end function
        subroutine acc_wait(wait_arg)
          integer(4), intent(in) :: wait_arg
!dir$ ignore_tkr (k) wait_arg
        end subroutine
        subroutine acc_wait_device(wait_arg, dev_num)
          integer(4), intent(in) :: wait_arg, dev_num
!dir$ ignore_tkr (k) wait_arg, (k) dev_num
        end subroutine
        subroutine acc_wait_async(wait_arg, async_arg)
          integer(4), intent(in) :: wait_arg, async_arg
!dir$ ignore_tkr (k) wait_arg, (k) async_arg
        end subroutine
        subroutine acc_wait_device_async(wait_arg, async_arg, dev_num)
          integer(4), intent(in) :: wait_arg, async_arg, dev_num
!dir$ ignore_tkr (k) wait_arg, (k) async_arg, (k) dev_num
        end subroutine
        subroutine acc_wait_all()
        end subroutine
        subroutine acc_wait_all_device(dev_num)
          integer(4), intent(in) :: dev_num
!dir$ ignore_tkr (k) dev_num
        end subroutine
        subroutine acc_wait_all_async(async_arg)
          integer(4), intent(in) :: async_arg
!dir$ ignore_tkr (k) async_arg
        end subroutine
        subroutine acc_wait_all_device_async(async_arg, dev_num)
          integer(4), intent(in) :: async_arg, dev_num
!dir$ ignore_tkr (k) async_arg, (k) dev_num
        end subroutine
        subroutine acc_async_wait(wait_arg)
          integer(4), intent(in) :: wait_arg
!dir$ ignore_tkr (k) wait_arg
        end subroutine
        subroutine acc_async_wait_all()
        end subroutine
        function acc_wait_any(count, wait_arg)
          integer(4), intent(in) :: wait_arg(*)
          integer(4), intent(in) :: count
          integer(4) :: acc_wait_any
        end function
        function acc_wait_any_device(count, wait_arg, dev_num)
          integer(4), intent(in) :: wait_arg(*)
          integer(4), intent(in) :: count, dev_num
          integer(4) :: acc_wait_any_device
!dir$ ignore_tkr (k) dev_num
        end function
      end interface

! Data. It may be of any type, even one that TYPE(*) would refuse. An
! integer of assumed rank comes with a descriptor, which has its kind.
      abstract interface
        subroutine acc_f_data_routine(data_arg, bytes, async_arg)
          integer :: data_arg(..)
          integer(4), intent(in), optional :: bytes(..), async_arg(..)
!dir$ ignore_tkr (tk) data_arg, (k) bytes, (k) async_arg
        end subroutine
        subroutine acc_f_pointer_routine(ptr_addr, async_arg)
          integer :: ptr_addr(..)
          integer(4), intent(in), optional :: async_arg(..)
!dir$ ignore_tkr (tk) ptr_addr, (k) async_arg
        end subroutine
      end interface
      procedure(acc_f_data_routine) :: acc_f_copyin
      procedure(acc_f_data_routine) :: acc_f_copyin_async
      procedure(acc_f_data_routine) :: acc_f_create
      procedure(acc_f_data_routine) :: acc_f_create_async
      procedure(acc_f_data_routine) :: acc_f_copyout
      procedure(acc_f_data_routine) :: acc_f_copyout_async
      procedure(acc_f_data_routine) :: acc_f_copyout_finalize
      procedure(acc_f_data_routine) :: acc_f_copyout_finalize_async
      procedure(acc_f_data_routine) :: acc_f_delete
      procedure(acc_f_data_routine) :: acc_f_delete_async
      procedure(acc_f_data_routine) :: acc_f_delete_finalize
      procedure(acc_f_data_routine) :: acc_f_delete_finalize_async
      procedure(acc_f_data_routine) :: acc_f_update_device
      procedure(acc_f_data_routine) :: acc_f_update_device_async
      procedure(acc_f_data_routine) :: acc_f_update_self
      procedure(acc_f_data_routine) :: acc_f_update_self_async
      procedure(acc_f_pointer_routine) :: acc_f_attach
      procedure(acc_f_pointer_routine) :: acc_f_detach
      procedure(acc_f_pointer_routine) :: acc_f_detach_finalize

      interface
        function acc_is_present(data_arg, bytes)
          integer :: data_arg(..)
          integer(4), intent(in), optional :: bytes(..)
          logical(4) :: acc_is_present
!dir$ ignore_tkr (tk) data_arg, (k) bytes
        end function
        subroutine acc_map_data(data_arg, data_dev, bytes)
          use, intrinsic :: iso_c_binding, only: c_ptr
          integer :: data_arg(..)
          type(c_ptr), value :: data_dev
          integer(4), intent(in) :: bytes(..)
!dir$ ignore_tkr (tk) data_arg, (k) bytes
        end subroutine
        subroutine acc_unmap_data(data_arg)
          integer :: data_arg(..)
!dir$ ignore_tkr (tk) data_arg
        end subroutine
        function acc_deviceptr(data_arg)
          use, intrinsic :: iso_c_binding, only: c_ptr
          integer, target :: data_arg(..)
          type(c_ptr) :: acc_deviceptr
!dir$ ignore_tkr (tk) data_arg
        end function
        function acc_hostptr(data_dev)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev
          type(c_ptr) :: acc_hostptr
        end function
        function acc_malloc(bytes)
          use, intrinsic :: iso_c_binding, only: c_ptr, c_size_t
          integer(c_size_t), value :: bytes
          type(c_ptr) :: acc_malloc
        end function
        subroutine acc_free(data_dev)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev
        end subroutine
        subroutine acc_f_memcpy_to_device(data_dev_dest,                &
     &      data_host_src, bytes, async_arg)
          use, intrinsic :: iso_c_binding, only: c_ptr, c_size_t
          type(c_ptr), value :: data_dev_dest
          integer, target :: data_host_src(..)
          integer(c_size_t), value :: bytes
          integer(4), intent(in), optional :: async_arg(..)
!dir$ ignore_tkr (tk) data_host_src, (k) async_arg
        end subroutine
        subroutine acc_f_memcpy_from_device(data_host_dest,             &
     &      data_dev_src, bytes, async_arg)
          use, intrinsic :: iso_c_binding, only: c_ptr, c_size_t
          integer, target :: data_host_dest(..)
          type(c_ptr), value :: data_dev_src
          integer(c_size_t), value :: bytes
          integer(4), intent(in), optional :: async_arg(..)
!dir$ ignore_tkr (tk) data_host_dest, (k) async_arg
        end subroutine
        subroutine acc_f_memcpy_device(data_dev_dest, data_dev_src,     &
     &      bytes, async_arg)
          use, intrinsic :: iso_c_binding, only: c_ptr, c_size_t
          type(c_ptr), value :: data_dev_dest
          type(c_ptr), value :: data_dev_src
          integer(c_size_t), value :: bytes
          integer(4), intent(in), optional :: async_arg(..)
!dir$ ignore_tkr (k) async_arg
        end subroutine
        subroutine acc_f_memcpy_d2d(data_arg_dest, data_arg_src,        &
     &      bytes, dev_num_dest, dev_num_src, async_arg)
          integer, target :: data_arg_dest(..)
          integer, target :: data_arg_src(..)
          integer(4), intent(in) :: bytes
          integer(4), intent(in) :: dev_num_dest, dev_num_src
          integer(4), intent(in), optional :: async_arg(..)
!dir$ ignore_tkr (tk) data_arg_dest, (tk) data_arg_src, (k) async_arg
        end subroutine
      end interface

      interface acc_copyin
        procedure acc_f_copyin
      end interface
      interface acc_copyin_async
        procedure acc_f_copyin_async
      end interface
      interface acc_create
        procedure acc_f_create
      end interface
      interface acc_create_async
        procedure acc_f_create_async
      end interface
      interface acc_copyout
        procedure acc_f_copyout
      end interface
      interface acc_copyout_async
        procedure acc_f_copyout_async
      end interface
      interface acc_copyout_finalize
        procedure acc_f_copyout_finalize
      end interface
      interface acc_copyout_finalize_async
        procedure acc_f_copyout_finalize_async
      end interface
      interface acc_delete
        procedure acc_f_delete
      end interface
      interface acc_delete_async
        procedure acc_f_delete_async
      end interface
      interface acc_delete_finalize
        procedure acc_f_delete_finalize
      end interface
      interface acc_delete_finalize_async
        procedure acc_f_delete_finalize_async
      end interface
      interface acc_update_device
        procedure acc_f_update_device
      end interface
      interface acc_update_device_async
        procedure acc_f_update_device_async
      end interface
      interface acc_update_self
        procedure acc_f_update_self
      end interface
      interface acc_update_self_async
        procedure acc_f_update_self_async
      end interface
      interface acc_pcopyin
        procedure acc_f_copyin
      end interface
      interface acc_present_or_copyin
        procedure acc_f_copyin
      end interface
      interface acc_pcreate
        procedure acc_f_create
      end interface
      interface acc_present_or_create
        procedure acc_f_create
      end interface
      interface acc_attach
        procedure acc_f_attach
      end interface
      interface acc_attach_async
        procedure acc_f_attach
      end interface
      interface acc_detach
        procedure acc_f_detach
      end interface
      interface acc_detach_async
        procedure acc_f_detach
      end interface
      interface acc_detach_finalize
        procedure acc_f_detach_finalize
      end interface
      interface acc_detach_finalize_async
        procedure acc_f_detach_finalize
      end interface
      interface acc_memcpy_to_device
        procedure acc_f_memcpy_to_device
      end interface
      interface acc_memcpy_to_device_async
        procedure acc_f_memcpy_to_device
      end interface
      interface acc_memcpy_from_device
        procedure acc_f_memcpy_from_device
      end interface
      interface acc_memcpy_from_device_async
        procedure acc_f_memcpy_from_device
      end interface
      interface acc_memcpy_device
        procedure acc_f_memcpy_device
      end interface
      interface acc_memcpy_device_async
        procedure acc_f_memcpy_device
      end interface
      interface acc_memcpy_d2d
        procedure acc_f_memcpy_d2d
      end interface
      interface acc_memcpy_d2d_async
        procedure acc_f_memcpy_d2d
      end interface
