inkwell: main.c arena.c lexer.c parser.c symbols.c
	$(CC) $(CFLAGS) -o $@ $^
