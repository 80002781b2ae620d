subroutine square(x, z)
  complex :: z
  z = cmplx(x) * cmplx(x)
end
complex :: z
x = huge(x)
call square(x * x, z)
print *, z, 'want Inf NaN'
end
