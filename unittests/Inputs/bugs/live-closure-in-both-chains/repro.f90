subroutine host(f, k)
  interface
    integer function shape(k)
      integer :: k
    end function
  end interface
  procedure(shape), pointer :: f
  integer :: k
  k = inner(k)
  k = f(k)
contains
  integer function inner(j)
    integer :: j
    inner = j + k
  end function
end
