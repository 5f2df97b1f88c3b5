tillbook: main.c libjournal.so
	$(CC) $(CFLAGS) -Ilib -o $@ main.c -L. -ljournal -Wl,-rpath,'$$ORIGIN'

libjournal.so: lib/journal.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $^ -lsqlite3
