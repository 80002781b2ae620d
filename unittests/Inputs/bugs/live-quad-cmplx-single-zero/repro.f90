subroutine s(x, z)
  real(16) :: x
  complex(8) :: z
  z = cmplx(x, kind=8)
end
