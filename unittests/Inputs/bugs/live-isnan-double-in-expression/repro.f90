subroutine both(x, y, l)
  real(8) :: x, y
  logical :: l
  l = isnan(x) .and. isnan(y)
end
