#include "os.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t nm_requests;

void *nm_resize(void *p, size_t n)
{
    if (!n) {
        free(p);
        return NULL;
    }
    nm_requests++;
    if (!(p = realloc(p, n))) {
        fputs("netmeter: out of memory\n", stderr);
        exit(2);
    }
    return p;
}

void *nm_zeroed(size_t n)
{
    return memset(nm_resize(NULL, n), 0, n);
}
