! What the routines of routines.f90 share.

module openacc_host
  use, intrinsic :: iso_c_binding
  use openacc, only: acc_async_noval, acc_async_sync, acc_async_default
  use openacc, only: acc_device_default, acc_device_host, acc_device_current
  implicit none

  integer(4), parameter :: first_default_queue = 0
  integer(4) :: default_queue = first_default_queue

  interface
    type(c_ptr) function malloc(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
    end function
    subroutine free(address) bind(c)
      import
      type(c_ptr), value :: address
    end subroutine
    subroutine memmove(to, from, bytes) bind(c)
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
    end subroutine
  end interface

contains

  logical function is_host(dev_type)
    integer(4), intent(in) :: dev_type
    is_host = any(dev_type == [acc_device_default, acc_device_host, acc_device_current])
  end function

end module
