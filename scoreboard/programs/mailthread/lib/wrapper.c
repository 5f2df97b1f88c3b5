#include "compat.h"

void die(const char *why)
{
	fprintf(stderr, "fatal: %s\n", why);
	exit(128);
}

void *xcalloc(size_t n, size_t size)
{
	void *p = calloc(n ? n : 1, size);
	if (!p)
		die("out of memory");
	return p;
}

void *xrealloc(void *p, size_t size)
{
	p = realloc(p, size ? size : 1);
	if (!p)
		die("out of memory");
	return p;
}

char *xmemdupz(const char *s, size_t len)
{
	return memcpy(xcalloc(len + 1, 1), s, len);
}
