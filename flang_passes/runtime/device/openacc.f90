! The one routine of the module `openacc` that device code may call.
logical(4) function acc_on_device(device_type)
  implicit none
  integer(4) :: device_type
  integer(4), parameter :: default = 1, not_host = 3, nvidia = 4, current = 10
  acc_on_device = any(device_type == [default, not_host, nvidia, current])
end function
