gazette: main.c feeds.c ext/twine/twine.c
	$(CC) $(CFLAGS) -Iext/twine -o $@ $^
