! The routines of the offload library that split target regions call, with the host as the device.
module host_as_device
  use iso_c_binding
  implicit none
  interface
    type(c_ptr) function malloc(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
    end function
    subroutine free(address) bind(c)
      import
      type(c_ptr), value :: address
    end subroutine
  end interface
contains
  type(c_ptr) function omp_target_alloc(bytes, device) bind(c)
    integer(c_size_t), value :: bytes
    integer(c_int), value :: device
    omp_target_alloc = malloc(bytes)
  end function

  subroutine omp_target_free(address, device) bind(c)
    type(c_ptr), value :: address
    integer(c_int), value :: device
    call free(address)
  end subroutine

  type(c_ptr) function omp_get_mapped_ptr(address, device) bind(c)
    type(c_ptr), value :: address
    integer(c_int), value :: device
    omp_get_mapped_ptr = address
  end function

  integer(c_int) function omp_target_memcpy(to, from, bytes, to_offset, from_offset, to_device, &
                                            from_device) bind(c)
    integer(c_int8_t) :: to(*), from(*)
    integer(c_size_t), value :: bytes, to_offset, from_offset
    integer(c_int), value :: to_device, from_device
    to(to_offset + 1:to_offset + bytes) = from(from_offset + 1:from_offset + bytes)
    omp_target_memcpy = 0
  end function
end module
