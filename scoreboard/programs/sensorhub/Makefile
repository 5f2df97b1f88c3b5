sensorhub: main.c trend.so
	$(CC) $(CFLAGS) -o $@ main.c -ldl

trend.so: plugins/trend.c
	$(CC) $(CFLAGS) -I. -shared -fPIC -o $@ $^
