#ifndef COMPAT_H
#define COMPAT_H
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void die(const char *why);
void *xcalloc(size_t n, size_t size);
void *xrealloc(void *p, size_t size);
char *xmemdupz(const char *s, size_t len);

struct strbuf { size_t alloc, len; char *buf; };
#define STRBUF_INIT { 0, 0, NULL }
void strbuf_grow(struct strbuf *sb, size_t extra);
void strbuf_add(struct strbuf *sb, const char *data, size_t len);
void strbuf_release(struct strbuf *sb);
#endif
