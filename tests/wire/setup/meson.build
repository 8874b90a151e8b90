foreach edition : ['1', '2']
  test_programs += executable('edition-' + edition, 'edition.c',
    c_args: '-DEDITION=' + edition,
    dependencies: libtenon,
  )
endforeach
