#include "mixcore.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Cache-line aligned, so that effects can use vector loads. */
void *mx_zalloc(size_t size)
{
    void *p;
    if (posix_memalign(&p, 64, size)) {
        fputs("mixcore: out of memory\n", stderr);
        abort();
    }
    return memset(p, 0, size);
}

mx_samples mx_samples_make(size_t frames, int channels)
{
    mx_samples s = {mx_zalloc(frames * channels * sizeof(float)), frames, channels};
    return s;
}

void mx_samples_release(mx_samples *s)
{
    free(s->data);
    *s = (mx_samples){0};
}
