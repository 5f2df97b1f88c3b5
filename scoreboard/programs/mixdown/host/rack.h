#pragma once
#include "mixcore.h"

enum { RATE = 48000, CHANNELS = 2 };
typedef struct { mx_samples clip; const mx_effect *fx; void *state; } track;

const mx_effect *rack_load(const char *file);
void track_open(track *t, const mx_effect *fx, int pitch);
void track_close(track *t);
