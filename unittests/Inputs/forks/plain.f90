subroutine sums(a, n, k)
  integer :: n, k, i
  real(8) :: a(n)
  do i = 1, n
    a(i) = a(i) + k
  end do
end
