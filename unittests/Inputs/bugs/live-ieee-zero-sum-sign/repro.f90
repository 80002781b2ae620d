subroutine sums(x, y)
  x = x + 0.0
  y = 0.0 - y
end
x = sign(0.0, -1.0)
y = 0.0
call sums(x, y)
print *, 1 / x, 1 / y, 'want Inf Inf'
end
