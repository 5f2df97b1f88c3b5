#include "tollgate.h"
#include <stdlib.h>

enum { PER_ROW = 128 };

void shelf_put(struct shelf *shelf, void *object) {
    *(void **)object = shelf->spare;
    shelf->spare = object;
}

static void restock(struct shelf *shelf) {
    char *row = malloc(PER_ROW * shelf->size);
    if (!row) abort();
    for (int i = 0; i < PER_ROW; i++) shelf_put(shelf, row + i * shelf->size);
}

void *shelf_take(struct shelf *shelf) {
    if (!shelf->spare) restock(shelf);
    void *object = shelf->spare;
    shelf->spare = *(void **)object;
    return object;
}
