! Assignment between procedure pointers does not copy the closure.
subroutine host(count)
  integer :: count
  procedure(), pointer :: first, second
  first => increment
  second => first
  call second()
contains
  subroutine increment()
    count = count + 1
  end subroutine
end subroutine
program main
  integer :: count
  count = 1
  call host(count)
  print *, count ! 2
end program
