#include "wavecut.h"
#include <stdlib.h>

void import_voice(struct reader *reader, struct track *track) {
    while (track->count < 52) track->chunks[track->count++] = read_chunk(reader);
}

void import_music(struct reader *reader, struct track *track) {
    for (; track->count < 44; track->count++) {
        track->chunks[track->count] = read_chunk(reader);
        track->chunks[track->count][0] *= 0.5;
    }
}

void import_effects(struct reader *reader, struct track *track) {
    for (; track->count < 36; reader->position += 16) track->chunks[track->count++] = read_chunk(reader);
}

void import_room_tone(struct reader *reader, struct track *track) {
    for (double *samples; track->count < CHUNKS && (samples = read_chunk(reader));)
        track->chunks[track->count++] = samples;
}

float *draw_overview(const struct track *track) {
    float *points = malloc(sizeof *points * track->count * CHUNK_BYTES / 2);
    for (int i = 0; i < track->count * CHUNK_BYTES / 2; i++)
        points[i] = track->chunks[i * 2 / CHUNK_BYTES][i * 2 % CHUNK_BYTES * 2];
    return points;
}
