subroutine measure(title)
  character(*) :: title
  integer :: length
  !$omp task shared(title, length)
  length = len(title)
  !$omp end task
  !$omp taskwait
  call print_length
contains
  subroutine print_length
    print *, length
  end subroutine
end subroutine
program main
  call measure('seven77')
end program
