#include "mixcore.h"
#include <stdlib.h>

#define MAX_DELAY_SECONDS 2

struct echo { mx_samples line; size_t pos, delay; float feedback; };

static void *echo_instantiate(int rate, int channels)
{
    struct echo *e = mx_zalloc(sizeof *e);
    e->line = mx_samples_make((size_t)rate * MAX_DELAY_SECONDS, channels); /* HOLDER: echo_instantiate */
    e->delay = (size_t)rate / 8 * channels;
    e->feedback = 0.4f;
    return e;
}

static void echo_process(void *self, mx_samples *io)
{
    struct echo *e = self;
    size_t len = e->line.frames * e->line.channels;
    for (size_t i = 0; i < io->frames * io->channels; i++) {
        io->data[i] += e->feedback * e->line.data[(e->pos + len - e->delay) % len];
        e->line.data[e->pos] = io->data[i];
        if (++e->pos == len) e->pos = 0;
    }
}

static void echo_destroy(void *self)
{
    mx_samples_release(&((struct echo *)self)->line);
    free(self);
}

const mx_effect mx_plugin = {"echo", echo_instantiate, echo_process, echo_destroy};
