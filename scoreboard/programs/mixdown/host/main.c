#include "rack.h"
#include <stdio.h>

enum { TRACKS = 10 };

int main(void)
{
    const mx_effect *echo = rack_load("fx_echo.so");
    if (!echo) return 1;
    track tracks[TRACKS];
    for (int i = 0; i < TRACKS; i++) track_open(&tracks[i], echo, 110 * (i + 1));

    mx_samples master = mx_samples_make(RATE / 2, CHANNELS);
    float loudest = 0;
    for (track *t = tracks; t < tracks + TRACKS; t++) {
        t->fx->process(t->state, &t->clip);
        for (size_t i = 0; i < master.frames * CHANNELS; i++)
            master.data[i] += t->clip.data[i] / TRACKS;
    }
    for (size_t i = 0; i < master.frames * CHANNELS; i++)
        if (master.data[i] > loudest) loudest = master.data[i];
    printf("%d tracks, loudest sample %.3f\n", TRACKS, loudest);

    for (int i = 0; i < TRACKS; i++) track_close(&tracks[i]);
    mx_samples_release(&master);
    return 0;
}
