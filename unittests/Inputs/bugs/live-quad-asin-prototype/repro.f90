subroutine arcs(x, y)
  real(16) :: x, y
  y = asin(x)
end
