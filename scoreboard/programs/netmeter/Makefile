CFLAGS ?= -O2 -g
SRC = $(wildcard src/*.c) deps/dynarr/dynarr.c

netmeter: $(SRC)
	$(CC) $(CFLAGS) -o $@ $(SRC) 
