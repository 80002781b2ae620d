! Conforming Fortran: nothing overflows for i = 2147483601 and j = -2147483600, and the
! result must be 1. The sum becomes (i + 101) + j, whose first addition has nsw and overflows.
! flang1 makes the same rewrite for a literal 100, so the constant is one that only flang2 folds.
integer(4) function test_reassociated_sum(i, j) bind(c)
  integer(4), value :: i, j
  test_reassociated_sum = 0
  if (i > 2147483600) then
    if (((i + 1) + j) + (ieor(i, i) + 100) == 102) test_reassociated_sum = 1
  end if
end function
