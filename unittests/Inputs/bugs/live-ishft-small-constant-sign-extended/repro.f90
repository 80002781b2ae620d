! The simplifier, and not the front end, finds that the operand is constant.
subroutine halve(i, j)
  integer(1) :: i, j
  j = ishft(ieor(i, i) + (-1_1), -1)
end
integer(1) :: i = 5, j
call halve(i, j)
print *, j, 'want 127'
end
