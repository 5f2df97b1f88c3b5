#include "raylite.h"
#include <stdlib.h>

struct shadow_map *alloc_shadow_map(int side) {
    struct shadow_map *map = malloc(sizeof *map + sizeof(float) * side * side); // HOLDER: alloc_shadow_map
    if (!map) abort();
    map->side = side;
    for (int i = 0; i < side * side; i++) map->depth[i] = 1.0f;
    return map;
}
