subroutine fill(a, n)
  integer :: n, i, a(n)
  !$omp do schedule(guided) ordered
  do i = 1, n
    !$omp ordered
    a(i) = i
    !$omp end ordered
  end do
end
