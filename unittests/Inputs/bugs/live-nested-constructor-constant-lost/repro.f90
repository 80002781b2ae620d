! The array constructor is built in one temporary and read from another.
program main
  type inner
    integer, allocatable :: values(:)
  end type
  type outer
    type(inner), allocatable :: parts(:)
  end type
  type(inner) :: part
  type(outer) :: nested
  part = inner([1, 2])
  nested = outer([part, part])
  print *, nested%parts(2)%values(2) ! 2
end program
