#pragma once
#include <stddef.h>

typedef struct { float *data; size_t frames; int channels; } mx_samples;

void *mx_zalloc(size_t size);
mx_samples mx_samples_make(size_t frames, int channels);
void mx_samples_release(mx_samples *s);

typedef struct {
    const char *name;
    void *(*instantiate)(int rate, int channels);
    void (*process)(void *self, mx_samples *io);
    void (*destroy)(void *self);
} mx_effect;
