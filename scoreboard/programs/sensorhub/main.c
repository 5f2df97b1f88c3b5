// A collector of sensor readings.
// Shape: the holder is in a dlopen'ed plugin that stays loaded, and allocates through stb_ds macros.
#include "plugin.h"
#include <dlfcn.h>
#include <stdio.h>
#include <uthash.h>

enum { SENSORS = 800, QUEUE = 16000 };
struct sensor { int id; double calibration[48]; UT_hash_handle hh; };
static struct sensor *sensors;

static void register_sensor(int id) {
    struct sensor *sensor = calloc(1, sizeof *sensor);
    sensor->id = id;
    for (int i = 0; i < 48; i++) sensor->calibration[i] = id % 7 + i * 0.5;
    HASH_ADD_INT(sensors, id, sensor);
}

int main(void) {
    void *library = dlopen("./trend.so", RTLD_NOW);
    const struct plugin *plugin = library ? dlsym(library, "plugin") : NULL;
    if (!plugin) {
        fprintf(stderr, "sensorhub: %s\n", dlerror());
        return 1;
    }
    for (int id = 0; id < SENSORS; id++) register_sensor(id);
    plugin->start(SENSORS);
    struct reading *queue = malloc(QUEUE * sizeof *queue);
    for (int i = 0; i < SENSORS * 200; i++) {
        int id = i % SENSORS;
        struct sensor *sensor;
        HASH_FIND_INT(sensors, &id, sensor);
        queue[i % QUEUE] = (struct reading){id, i, sensor->calibration[i / SENSORS % 48]};
        plugin->observe(&queue[i % QUEUE]);
    }
    printf("trend %.1f\n", plugin->summary());
    free(queue);
}
