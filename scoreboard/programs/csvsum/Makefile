CFLAGS ?= -O2 -g

csvsum: test.c
	$(CC) $(CFLAGS) -o $@ test.c 
