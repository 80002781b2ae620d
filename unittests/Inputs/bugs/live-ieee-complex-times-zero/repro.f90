subroutine times_zero(z)
  complex(8) :: z
  z = z * (0d0, 0d0)
end
complex(8) :: z
x = huge(x)
z = cmplx(x * x, 1.0)
call times_zero(z)
print *, z, 'want NaN NaN'
end
