CFLAGS ?= -O2 -g
BASE = -std=gnu11 -Wall -Iinclude

mixdown: host/main.c host/rack.c libmixcore.so fx_echo.so
	$(CC) $(BASE) $(CFLAGS) -o $@ host/main.c host/rack.c -L. -lmixcore -ldl -Wl,-rpath,'$$ORIGIN'

libmixcore.so: core/samples.c include/mixcore.h
	$(CC) $(BASE) $(CFLAGS) -fPIC -shared -o $@ $<

fx_echo.so: plugins/echo.c libmixcore.so
	$(CC) $(BASE) $(CFLAGS) -fPIC -shared -o $@ $< -L. -lmixcore -Wl,-rpath,'$$ORIGIN'
