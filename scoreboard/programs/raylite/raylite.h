#pragma once

enum { SHADOW_SIDE = 256, WIDTH = 400, HEIGHT = 300 };
struct shadow_map { int side; float depth[]; };
struct light { float power; struct shadow_map *shadow; };
struct scene { float *vertices; unsigned char *texture; int vertex_count; };

struct shadow_map *alloc_shadow_map(int side);
void load_mesh(struct scene *scene, int vertex_count);
void load_texture(struct scene *scene, int side);
void place_light(struct light *light, const struct scene *scene, float power);
