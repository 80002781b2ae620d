integer(8) function find(text, pattern)
  character(*) :: text, pattern
  find = index(text, pattern, kind=8)
end function
