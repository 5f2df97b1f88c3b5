#include "raylite.h"
#include <stdlib.h>

void load_mesh(struct scene *scene, int vertex_count) {
    scene->vertex_count = vertex_count;
    scene->vertices = malloc(sizeof(float) * 3 * vertex_count);
    for (int i = 0; i < 3 * vertex_count; i++) scene->vertices[i] = i % 97 / 97.0f;
}

void load_texture(struct scene *scene, int side) {
    scene->texture = malloc(side * side);
    for (int i = 0; i < side * side; i++) scene->texture[i] = i ^ i / side;
}

void place_light(struct light *light, const struct scene *scene, float power) {
    light->power = power;
    light->shadow = alloc_shadow_map(SHADOW_SIDE);
    for (int i = 0; i < scene->vertex_count; i += 16)
        light->shadow->depth[i % (SHADOW_SIDE * SHADOW_SIDE)] = scene->vertices[3 * i + 2];
}
