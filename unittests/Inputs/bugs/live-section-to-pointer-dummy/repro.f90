program main
  integer, pointer :: values(:)
  allocate(values(4))
  values = [1, 2, 3, 4]
  call print_first(values(2:))
contains
  subroutine print_first(section)
    integer, pointer, intent(in) :: section(:)
    print *, section(1)
  end subroutine
end program
