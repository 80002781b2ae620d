! The bounds of the temporary use the FORALL index before the loop sets it.
program main
  type row
    integer, allocatable :: cells(:)
  end type
  type(row) :: rows(2)
  integer :: i
  rows(1)%cells = [1, 2]
  rows(2)%cells = [3, 4]
  forall (i = 1:2) rows(i)%cells(:) = rows(3 - i)%cells(:)
  print *, rows(1)%cells ! 3 4
end program
