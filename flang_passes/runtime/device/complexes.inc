  ! These are for finite arguments: C's rules for infinities and NaNs are not followed.
  real(wp) function complex_abs(z) bind(c, name='cabs'//libm_suffix)
    complex(wp), value :: z
    complex_abs = hypot(z%re, z%im)
  end function

  ! (a + bi)/(c + di). Smith's method keeps the squares of c and d from overflowing.
  complex(wp) function quotient(a, b, c, d) bind(c, name=division_name)
    real(wp), value :: a, b, c, d
    real(8) :: ratio, divisor
    if (c == 0 .and. d == 0) then
      quotient = cmplx(a/c, b/c, wp)
    else if (wp == 4) then
      divisor = dble(c)**2 + dble(d)**2
      quotient = cmplx((dble(a)*c + dble(b)*d)/divisor, (dble(b)*c - dble(a)*d)/divisor, wp)
    else if (abs(c) >= abs(d)) then
      ratio = d/c
      divisor = c + d*ratio
      quotient = cmplx((a + b*ratio)/divisor, (b - a*ratio)/divisor, wp)
    else
      ratio = c/d
      divisor = c*ratio + d
      quotient = cmplx((a*ratio + b)/divisor, (b*ratio - a)/divisor, wp)
    end if
  end function

  complex(wp) function times_i(z)
    complex(wp), value :: z
    times_i = cmplx(-z%im, z%re, wp)
  end function

  complex(wp) function complex_sqrt(z) bind(c, name='csqrt'//libm_suffix)
    complex(wp), value :: z
    real(wp) :: larger
    larger = sqrt(abs(z%re)/2 + complex_abs(z)/2)
    if (larger == 0) then
      complex_sqrt = cmplx(0, z%im, wp)
    else if (z%re >= 0) then
      complex_sqrt = cmplx(larger, z%im/(2*larger), wp)
    else
      complex_sqrt = cmplx(abs(z%im)/(2*larger), sign(larger, z%im), wp)
    end if
  end function

  complex(wp) function complex_exp(z) bind(c, name='cexp'//libm_suffix)
    complex(wp), value :: z
    complex_exp = cmplx(exp(z%re)*cos(z%im), exp(z%re)*sin(z%im), wp)
  end function

  complex(wp) function complex_log(z) bind(c, name='clog'//libm_suffix)
    complex(wp), value :: z
    real(wp) :: larger, smaller, modulus
    larger = max(abs(z%re), abs(z%im))
    smaller = min(abs(z%re), abs(z%im))
    if (larger > 0.7 .and. larger < 1.4) then
      modulus = log1p((larger - 1)*(larger + 1) + smaller**2)/2
    else
      modulus = log(complex_abs(z))
    end if
    complex_log = cmplx(modulus, atan2(z%im, z%re), wp)
  end function

  complex(wp) function complex_power(z, w) bind(c, name='cpow'//libm_suffix)
    complex(wp), value :: z, w
    complex_power = merge(1, 0, w == 0)
    if (z /= 0) complex_power = complex_exp(w*complex_log(z))
  end function

  complex(wp) function power_8(z, n) result(power) bind(c, name='_FortranA'//power_prefix//'powk')
    complex(wp), value :: z
    integer(8), value :: n
    integer(8) :: rest
    power = 1
    rest = n
    do while (rest /= 0)
      if (btest(rest, 0)) power = power*z
      rest = rest/2
      if (rest /= 0) z = z*z
    end do
    if (n < 0) power = quotient(1._wp, 0._wp, power%re, power%im)
  end function

  complex(wp) function power_4(z, n) bind(c, name='_FortranA'//power_prefix//'powi')
    complex(wp), value :: z
    integer(4), value :: n
    power_4 = power_8(z, int(n, 8))
  end function

  complex(wp) function complex_sinh(z) bind(c, name='csinh'//libm_suffix)
    complex(wp), value :: z
    complex_sinh = cmplx(sinh(z%re)*cos(z%im), cosh(z%re)*sin(z%im), wp)
  end function

  complex(wp) function complex_cosh(z) bind(c, name='ccosh'//libm_suffix)
    complex(wp), value :: z
    complex_cosh = cmplx(cosh(z%re)*cos(z%im), sinh(z%re)*sin(z%im), wp)
  end function

  complex(wp) function complex_tanh(z) bind(c, name='ctanh'//libm_suffix)
    complex(wp), value :: z
    real(wp) :: x, divisor
    x = max(-25._wp, min(z%re, 25._wp))  ! Beyond that, the result rounds to 1 or -1.
    divisor = sinh(x)**2 + cos(z%im)**2
    complex_tanh = cmplx(sinh(x)*cosh(x)/divisor, sin(z%im)*cos(z%im)/divisor, wp)
    if (x /= z%re) complex_tanh%im = complex_tanh%im*exp(2*(abs(x) - abs(z%re)))
  end function

  complex(wp) function complex_sin(z) bind(c, name='csin'//libm_suffix)
    complex(wp), value :: z
    complex_sin = -times_i(complex_sinh(times_i(z)))
  end function

  complex(wp) function complex_cos(z) bind(c, name='ccos'//libm_suffix)
    complex(wp), value :: z
    complex_cos = complex_cosh(times_i(z))
  end function

  complex(wp) function complex_tan(z) bind(c, name='ctan'//libm_suffix)
    complex(wp), value :: z
    complex_tan = -times_i(complex_tanh(times_i(z)))
  end function

  ! The inverses are by Kahan's formulas, which keep the signs of zeros on the branch cuts.
  complex(wp) function complex_asin(z) bind(c, name='casin'//libm_suffix)
    complex(wp), value :: z
    complex(wp) :: a, b
    a = complex_sqrt(cmplx(1 - z%re, -z%im, wp))
    b = complex_sqrt(cmplx(1 + z%re, z%im, wp))
    complex_asin = cmplx(atan2(z%re, a%re*b%re - a%im*b%im), asinh(a%re*b%im - a%im*b%re), wp)
  end function

  complex(wp) function complex_acos(z) bind(c, name='cacos'//libm_suffix)
    complex(wp), value :: z
    complex(wp) :: a, b
    a = complex_sqrt(cmplx(1 - z%re, -z%im, wp))
    b = complex_sqrt(cmplx(1 + z%re, z%im, wp))
    complex_acos = cmplx(2*atan2(a%re, b%re), asinh(b%re*a%im - b%im*a%re), wp)
  end function

  complex(wp) function complex_acosh(z) bind(c, name='cacosh'//libm_suffix)
    complex(wp), value :: z
    complex(wp) :: w
    w = complex_acos(z)
    complex_acosh = cmplx(abs(w%im), sign(w%re, z%im), wp)
  end function

  complex(wp) function complex_asinh(z) bind(c, name='casinh'//libm_suffix)
    complex(wp), value :: z
    complex_asinh = -times_i(complex_asin(times_i(z)))
  end function

  complex(wp) function complex_atanh(z) bind(c, name='catanh'//libm_suffix)
    complex(wp), value :: z
    associate (x => abs(z%re), y => z%im)
      complex_atanh = cmplx(sign(log1p(4*x/((1 - x)**2 + y**2))/4, z%re), &
                            atan2(2*y, (1 - x)*(1 + x) - y**2)/2, wp)
    end associate
  end function

  complex(wp) function complex_atan(z) bind(c, name='catan'//libm_suffix)
    complex(wp), value :: z
    complex_atan = -times_i(complex_atanh(times_i(z)))
  end function
