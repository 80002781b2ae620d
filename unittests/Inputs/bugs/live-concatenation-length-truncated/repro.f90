subroutine join(first, second)
  character(*) :: first, second
  call consume(first // second)
end subroutine
