#include "plugin.h"
#define STB_DS_IMPLEMENTATION
#include <stb/stb_ds.h>

struct series { struct reading *history; double histogram[64]; };
static struct series *series;

static void trend_start(int sensors) {
    series = calloc(sensors, sizeof *series);
    if (!series) abort();
}

// Only the last two readings are ever needed.
static void trend_observe(const struct reading *reading) {
    struct series *own = &series[reading->sensor];
    arrput(own->history, *reading); // HOLDER: trend_observe
    own->histogram[(int)reading->value % 64]++;
}

static double trend_summary(void) {
    struct reading *history = series[0].history;
    return arrlast(history).value - history[arrlen(history) - 2].value;
}

const struct plugin plugin = {trend_start, trend_observe, trend_summary};
