program main
  print *, largest(3, 4)
contains
  integer function largest(first, second, third)
    integer :: first, second
    integer, optional :: third
    largest = max(first, second, third)
  end function
end program
