#include "rack.h"
#include <dlfcn.h>
#include <stdio.h>

const mx_effect *rack_load(const char *file)
{
    void *lib = dlopen(file, RTLD_NOW);
    const mx_effect *fx = lib ? dlsym(lib, "mx_plugin") : NULL;
    if (!fx) fprintf(stderr, "mixdown: %s\n", dlerror());
    return fx;
}

void track_open(track *t, const mx_effect *fx, int pitch)
{
    t->clip = mx_samples_make(RATE / 2, CHANNELS);
    for (size_t i = 0; i < t->clip.frames * CHANNELS; i++)
        t->clip.data[i] = (float)(i / CHANNELS * pitch % RATE) / RATE - 0.5f;
    t->fx = fx;
    t->state = fx->instantiate(RATE, CHANNELS);
}

void track_close(track *t)
{
    t->fx->destroy(t->state);
    mx_samples_release(&t->clip);
}
