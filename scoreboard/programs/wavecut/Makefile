wavecut: main.c codec.c tracks.c
	$(CC) $(CFLAGS) -o $@ $^
