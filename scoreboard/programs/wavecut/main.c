// An audio editor. Shape: a decoder with "chunk" in its name and four callers is itself the holder.
#include "wavecut.h"
#include <stdio.h>
#include <stdlib.h>

static signed char *synthesise_input(size_t size) {
    signed char *data = malloc(size);
    for (size_t i = 0; i < size; i++) data[i] = (int)(i % 15) - 7;
    return data;
}

int main(void) {
    static struct track tracks[4];
    signed char *input = synthesise_input(164 * CHUNK_BYTES);
    struct reader reader = {input, 164 * CHUNK_BYTES, 0};
    import_voice(&reader, &tracks[0]);
    import_music(&reader, &tracks[1]);
    import_effects(&reader, &tracks[2]);
    import_room_tone(&reader, &tracks[3]);
    float *overviews[4];
    for (int i = 0; i < 4; i++) overviews[i] = draw_overview(&tracks[i]);
    short *mix = calloc(CHUNKS * CHUNK_BYTES, sizeof *mix);
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < tracks[i].count * CHUNK_BYTES / 2; j++) mix[2 * j] += overviews[i][j] * 8000;
    fwrite(mix, sizeof *mix, CHUNKS * CHUNK_BYTES, stdout);
    free(mix);
    free(input);
}
