subroutine host(c, n, a)
  character(*) :: c
  integer :: n, a(n)
  !$omp parallel
  !$omp task firstprivate(c)
  n = len(c)
  !$omp end task
  a(1)=n
  !$omp end parallel
end
