CFLAGS ?= -O2 -g
SRC = src/main.c src/mbox.c src/thread.c lib/wrapper.c lib/strbuf.c

mailthread: $(SRC) $(wildcard src/*.h lib/*.h)
	$(CC) -std=gnu11 -Wall -Ilib $(CFLAGS) -o $@ $(SRC)
