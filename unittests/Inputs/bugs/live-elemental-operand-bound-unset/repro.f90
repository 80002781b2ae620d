! The temporary for an elemental function of a character array function is
! allocated with a bound that is never stored.
module words
contains
  elemental function join(left, right) result(both)
    character(*), intent(in) :: left, right
    character(len(left) + len(right)) :: both
    both = left // right
  end function
  function copy(list) result(same)
    character(*), intent(in) :: list(:)
    character(len(list)) :: same(size(list))
    same = list
  end function
end module
program main
  use words
  character(4) :: text(2)
  text = join(['ab', 'cd'], copy(['ef', 'gh']))
  print *, text ! abefcdgh
end program
