! The associate name is allocated before its length is stored.
program main
  character(4) :: stem = 'ab'
  associate (word => trim(stem) // 'cd')
    print *, word ! abcd
  end associate
end program
