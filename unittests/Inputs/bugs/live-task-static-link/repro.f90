subroutine outer
  integer :: total
  total = 1
  call add_one
  print *, total
contains
  subroutine add_one
    !$omp task shared(total)
    total = total + 1
    !$omp end task
    !$omp taskwait
  end subroutine
end subroutine
program main
  call outer
end program
