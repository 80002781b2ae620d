! The two results should be one value, -0. The simplifier folds the first.
subroutine conjugates(i, z, folded, computed)
  complex :: z, folded, computed
  folded = conjg(cmplx(ieor(i, i) + 3, 0.0))
  computed = conjg(z)
end
complex :: folded, computed
call conjugates(1, (3.0, 0.0), folded, computed)
print *, 1 / aimag(folded), 1 / aimag(computed), 'want -Inf -Inf'
end
