subroutine extended(k, n, x, z)
  integer :: k, n
  real(8) :: x
  complex(16) :: z(2)
  k = shifta(k, n)
  x = cotan(x)
  z(1) = z(2)
end
