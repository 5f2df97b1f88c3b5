#include "wavecut.h"
#include <stdlib.h>

// Decodes one chunk of 8-bit deltas to stereo doubles, although the audio is mono.
double *read_chunk(struct reader *reader) {
    if (reader->size - reader->position < CHUNK_BYTES) return NULL;
    double *samples = malloc(2 * CHUNK_BYTES * sizeof *samples); // HOLDER: read_chunk
    if (!samples) abort();
    int level = 0;
    for (int i = 0; i < CHUNK_BYTES; i++) {
        level += reader->data[reader->position++];
        samples[2 * i] = samples[2 * i + 1] = level / 32768.0;
    }
    return samples;
}
