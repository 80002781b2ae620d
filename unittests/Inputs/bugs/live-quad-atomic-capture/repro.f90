subroutine bump(x, v)
  real(16) :: x, v
  !$omp atomic capture
  v = x
  x = x + 1
  !$omp end atomic
end
