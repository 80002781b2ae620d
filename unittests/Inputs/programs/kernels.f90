! Small routines that between them hold something for every rule to look at.
! kernels.ili and kernels.snapshot.ili are this file as flang2 expands it for
! x86_64 at -O2, with OpenMP and native atomics.

subroutine axpy(n, a, x, y)
  integer :: n, i, j
  real(8) :: a, x(n), y(n, n)
  do j = 1, n
    if (x(j) == 0) cycle
    do i = 1, n
      y(i, j) = y(i, j) + a * x(i)
    end do
  end do
end

real function wave(t, k)
  real :: t
  integer :: k, turns
  real(8), external :: phase
  turns = k + 1
  wave = sin(t) * cos(t) + tanh(t) + phase(t, turns) + bessel_jn(turns, t)
end

integer function pick(k, f)
  integer :: k
  integer, external :: f
  goto (1, 2, 3, 1, 3, 2, 1), k
1 pick = 4
  return
2 pick = f(k)
  return
3 pick = 7
end

subroutine copy(a, b, c, d, k)
  type small
    sequence
    real(8) :: u, v, w
  end type
  type large
    sequence
    integer :: v(40)
  end type
  type(small) :: a, b
  type(large) :: c, d
  integer(8), value :: k
  integer :: flags
  flags = int(k)
  call note(flags)
  return
entry again(a, b, c, d)
  a = b
  c = d
  print *, a%u
end

subroutine tally(total, scale, n)
  integer :: total, n, i
  real :: scale
  !$omp do
  do i = 1, n
    !$omp atomic update
    total = total + i
  end do
  !$omp atomic update
  scale = scale * 2
  !$omp critical
  total = -total
  !$omp end critical
end

subroutine fetch(r)
  use iso_c_binding
  type, bind(c) :: box
    real(c_double) :: a, b, c, d
  end type
  interface
    function make(i) bind(c)
      import
      integer(c_int), value :: i
      type(box) :: make
    end function
  end interface
  type(box) :: r
  r = make(3)
end
