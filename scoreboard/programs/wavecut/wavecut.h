#pragma once
#include <stddef.h>

enum { CHUNKS = 64, CHUNK_BYTES = 2048 };
struct reader { const signed char *data; size_t size, position; };
struct track { double *chunks[CHUNKS]; int count; };

double *read_chunk(struct reader *reader);
void import_voice(struct reader *reader, struct track *track);
void import_music(struct reader *reader, struct track *track);
void import_effects(struct reader *reader, struct track *track);
void import_room_tone(struct reader *reader, struct track *track);
float *draw_overview(const struct track *track);
