subroutine s(x, i)
  real(16) :: x
  if (x) 10, 20, 20
10 i = 1
20 continue
end
