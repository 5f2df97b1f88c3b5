#include "cronlet.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *xmalloc(size_t size) {
    void *memory = malloc(size ? size : 1);
    if (!memory) {
        fputs("cronlet: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void *xcalloc(size_t count, size_t size) {
    return memset(xmalloc(count * size), 0, count * size);
}

char *xstrdup(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(xmalloc(size), text, size);
}
