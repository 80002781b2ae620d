! The size of the allocation is never computed.
program main
  type list
    integer, allocatable :: items(:)
  end type
  type(list) :: full, tail
  integer :: low, high
  low = 2
  high = 4
  allocate(full%items, source=[1, 2, 3, 4])
  allocate(tail%items, source=full%items(low:high))
  print *, tail%items ! 2 3 4
end program
