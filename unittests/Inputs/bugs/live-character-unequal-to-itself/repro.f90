! The result must be true.
logical function same(letter)
  character :: letter
  same = letter == letter
end
