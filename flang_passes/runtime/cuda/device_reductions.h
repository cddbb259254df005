! SUM, MAXVAL and MINVAL of a device array, which Flang allows in host code only as generics.
! These have no bodies: cuf-kernel-to-acc turns each call back into the intrinsic.

#define SPECIFIC(NAME, TYPE) \
  pure attributes(host, device) function NAME(array, by_keyword, stream); \
    import; \
    TYPE, device, intent(in) :: array(..); \
    type(keyword_only), intent(in), optional :: by_keyword; \
    integer(8), intent(in), optional :: stream; \
    TYPE :: NAME

! So that the DIM of `sum(a, 1_8)` is not taken for a stream.
type :: keyword_only
end type

interface sum
  SPECIFIC(__flang_py_sum_i4, integer(4))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_sum_i8, integer(8))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_sum_r4, real(4))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_sum_r8, real(8))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_sum_c4, complex(4))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_sum_c8, complex(8))
    !dir$ ignore_tkr (c) array
  end function
end interface

interface maxval
  SPECIFIC(__flang_py_maxval_i4, integer(4))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_maxval_i8, integer(8))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_maxval_r4, real(4))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_maxval_r8, real(8))
    !dir$ ignore_tkr (c) array
  end function
end interface

interface minval
  SPECIFIC(__flang_py_minval_i4, integer(4))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_minval_i8, integer(8))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_minval_r4, real(4))
    !dir$ ignore_tkr (c) array
  end function
  SPECIFIC(__flang_py_minval_r8, real(8))
    !dir$ ignore_tkr (c) array
  end function
end interface
