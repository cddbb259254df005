  interface
    real(wp) function fmod(a, p) bind(c, name='fmod'//libm_suffix)
      import
      real(wp), value :: a, p
    end function
    real(wp) function ldexp(x, power) bind(c, name='ldexp'//libm_suffix)
      import
      real(wp), value :: x
      integer(4), value :: power
    end function
    integer(4) function ilogb(x) bind(c, name='ilogb'//libm_suffix)
      import
      real(wp), value :: x
    end function
    real(wp) function log1p(x) bind(c, name='log1p'//libm_suffix)
      import
      real(wp), value :: x
    end function
  end interface
contains
  integer(4) function nint_4(x) bind(c, name='__flang_py_lround_i32_'//llvm_type)
    real(wp), value :: x
    nint_4 = int(anint(x), 4)
  end function

  integer(8) function nint_8(x) bind(c, name='__flang_py_lround_i64_'//llvm_type)
    real(wp), value :: x
    nint_8 = int(anint(x), 8)
  end function

  real(wp) function real_mod(a, p, file, line) bind(c, name='_FortranAModReal'//digit)
    real(wp), value :: a, p
    type(*) :: file
    integer(4), value :: line
    real_mod = fmod(a, p)
  end function

  real(wp) function real_modulo(a, p, file, line) result(r) &
      bind(c, name='_FortranAModuloReal'//digit)
    real(wp), value :: a, p
    type(*) :: file
    integer(4), value :: line
    r = fmod(a, p)
    if ((a < 0) .neqv. (p < 0)) r = merge(-r, r + p, r == 0)
  end function

  logical function is_finite(x)
    real(wp), value :: x
    is_finite = abs(x) <= huge(x)
  end function

  integer(4) function exponent_of(x) bind(c, name='_FortranAExponent'//digit//'_4')
    real(wp), value :: x
    exponent_of = merge(0, huge(0), x == 0)
    if (x /= 0 .and. is_finite(x)) exponent_of = ilogb(x) + 1
  end function

  real(wp) function scaled(x, power) bind(c, name='_FortranAScale'//digit)
    real(wp), value :: x
    integer(8), value :: power
    scaled = ldexp(x, int(max(-9999_8, min(power, 9999_8))))
  end function

  real(wp) function fraction_of(x) bind(c, name='_FortranAFraction'//digit)
    real(wp), value :: x
    fraction_of = merge(ldexp(x, -exponent_of(x)), x - x, is_finite(x))
  end function

  real(wp) function with_exponent(x, power) bind(c, name='_FortranASetExponent'//digit)
    real(wp), value :: x
    integer(8), value :: power
    with_exponent = scaled(fraction_of(x), power)
  end function

  real(wp) function spacing_of(x) bind(c, name='_FortranASpacing'//digit)
    real(wp), value :: x
    spacing_of = merge(tiny(x), x - x, is_finite(x))
    if (x /= 0 .and. is_finite(x)) spacing_of = max(ldexp(1._wp, exponent_of(x) - digits(x)), tiny(x))
  end function

  real(wp) function reciprocal_spacing(x) bind(c, name='_FortranARRSpacing'//digit)
    real(wp), value :: x
    reciprocal_spacing = ldexp(abs(fraction_of(x)), digits(x))
  end function
