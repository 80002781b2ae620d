module settings
  integer :: first, second
  !$omp threadprivate(first, second)
end module
program main
  use settings
  first = 1
  second = 2
  !$omp parallel num_threads(2) copyin(second)
  call report
  !$omp end parallel
end program
subroutine report
  use settings
  print *, second
end subroutine
