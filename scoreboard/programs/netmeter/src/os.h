#ifndef OS_H
#define OS_H
#include <stddef.h>
void *nm_resize(void *p, size_t n);
void *nm_zeroed(size_t n);
extern size_t nm_requests;
#endif
