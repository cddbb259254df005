! Real and complex intrinsics in device code, in each quadrant and for both kinds.
! RUN: %like-serial %s %t
program numbers
  implicit none
  character(*), parameter :: single = '(a, *(1x, es10.2))', double = '(a, *(1x, es17.9))'
  complex(8) :: points(6), z, w
  complex :: c
  real(8) :: d
  real :: x
  integer :: i
  points = [(0.3d0, 0.8d0), (-1.7d0, 0.4d0), (-0.6d0, -2.1d0), (2.5d0, -0.2d0), (3d0, 0d0), &
            (0.999d0, 1d-3)]
  !$acc serial copyin(points)
  do i = 1, size(points)
    z = points(i)
    w = points(7 - i)
    c = cmplx(z)
    d = z%re
    x = real(d)
    print double, 'arithmetic', z/w, z*1d200/(w*1d200), abs(z), z**w, z**i, z**(-3_8*i), sqrt(z)
    print double, 'exponential', exp(z), log(z), sin(z), cos(z), tan(z), sinh(z), cosh(z), tanh(z)
    print double, 'inverse', asin(z), acos(z), atan(z), asinh(z), acosh(z), atanh(z)
    print single, 'complex', c/cmplx(w), abs(c), sqrt(c), exp(c), log(c), c**i, sin(c), atan(c)
    print double, 'real', erf(d), erfc(d), gamma(d), log_gamma(d), asinh(d), atan2(d, z%im), &
      bessel_j0(d), bessel_jn(i, d), d**i, d**(-2_8*i), abs(d)**d, hypot(d, 2d0), log10(abs(d))
    print double, 'remainders', mod(7*d, 0.9d0), modulo(7*d, 0.9d0), modulo(7*d, -0.9d0)
    print single, 'remainders', mod(7*x, 0.9), modulo(7*x, -0.9), tanh(x), x**i
    print double, 'model', fraction(d), spacing(d), rrspacing(d), scale(d, i), set_exponent(d, i)
    print *, nint(d), nint(1d10*d, 8), nint(x), floor(x), exponent(d), exponent(x), nearest(d, -d)
  end do
  !$acc end serial
end program
