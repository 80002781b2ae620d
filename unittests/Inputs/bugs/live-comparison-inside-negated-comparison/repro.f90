! Comparing logicals with .eq. is an extension that Classic Flang accepts.
logical function is_not_below(a, b, x, y, limit)
  real :: a, b, x, y, limit
  is_not_below = (merge(a, b, x < y) < limit) .eq. .false.
end function
