subroutine both(a, b)
  !$omp parallel sections
  a = 1
  !$omp section
  b = 2
  !$omp end parallel sections
end
