! The substring is empty, so the assignment must leave the word as it is.
subroutine keep(word)
  character(8) :: word
  word(3:2) = 'x'
end
