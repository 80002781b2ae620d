subroutine fill(a, n)
  integer :: a(n), i
  !$omp task
  !$omp parallel do
  do i = 1, n
    a(i) = i
  end do
  !$omp end task
end
