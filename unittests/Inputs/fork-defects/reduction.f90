subroutine total(a, n, s)
  integer :: n, i
  real(8) :: a(100), s
  !$omp target teams distribute parallel do map(to: a) map(tofrom: s) reduction(+: s)
  do i = 1, n
    s = s + a(i)
  end do
end
