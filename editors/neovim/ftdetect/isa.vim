autocmd BufRead,BufNewFile *.isa set filetype=isa
