module sums
contains
  subroutine accumulate(bias)
    integer, optional :: bias
    integer :: total
    total = 0
    call add_bias
    print *, total
  contains
    subroutine add_bias
      !$omp parallel num_threads(1)
      if (present(bias)) total = total + bias
      !$omp end parallel
    end subroutine
  end subroutine
end module
program main
  use sums
  call accumulate()
end program
