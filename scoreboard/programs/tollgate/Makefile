tollgate: main.c shelf.c traffic.c
	$(CC) $(CFLAGS) -pthread -o $@ $^
