cronlet: main.c jobs.c util.c
	$(CC) $(CFLAGS) -o $@ $^
