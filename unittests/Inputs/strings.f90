! Each way in which flang2 expands an operation on strings, all of them right.
subroutine strings(text, i, holds)
  character(*) :: text
  character :: one, other
  character(7) :: short
  character(15) :: longer
  character(40) :: long
  logical :: holds(4)
  common /kept/ one, other, short, longer, long
  one = text(i:i)
  other = ''
  short = ''
  short(2:6) = 'ab'
  longer = short
  short = longer
  long = short
  text = long(i:) // one // 'end'
  holds = [one < other, text == long, 'b' > 'a ', one // text >= short]
  i = index(text, short) + ichar(one) + ichar(text(2:2))
end
