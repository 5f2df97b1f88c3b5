raylite: main.c lights.c scene.c
	$(CC) $(CFLAGS) -o $@ $^
