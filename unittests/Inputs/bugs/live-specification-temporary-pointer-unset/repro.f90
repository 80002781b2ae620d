! A bound that depends on a polymorphic component is computed in the prologue,
! through the pointer of a temporary that only the body sets.
module lists
  type list
    class(*), pointer :: items(:)
  end type
contains
  function blank(source) result(copy)
    class(list) :: source(:)
    type(list) :: copy(size(source(1)%items))
  end function
end module
