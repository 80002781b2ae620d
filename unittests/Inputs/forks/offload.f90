subroutine fill(a, n)
  integer :: n, i, a(100)
  !$omp target map(tofrom: a)
  do i = 1, n
    a(i) = i
  end do
  !$omp end target
end
