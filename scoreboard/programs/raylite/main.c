// A renderer that gives even the dimmest light a full shadow map.
// Shape: a function with "alloc" in its name that makes one particular thing for one caller.
#include "raylite.h"
#include <stdio.h>
#include <stdlib.h>

enum { LIGHTS = 20 };

static float *render(const struct scene *scene, const struct light *lights) {
    float *image = malloc(sizeof(float) * WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const struct light *light = &lights[i % LIGHTS];
        image[i] = scene->texture[i] * light->power * light->shadow->depth[i % (SHADOW_SIDE * SHADOW_SIDE)];
    }
    return image;
}

int main(void) {
    struct scene scene;
    struct light lights[LIGHTS];
    load_mesh(&scene, 60000);
    load_texture(&scene, 512);
    for (int i = 0; i < LIGHTS; i++) place_light(&lights[i], &scene, 1.0f / (i + 1));
    float *image = render(&scene, lights);
    double total = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) total += image[i];
    printf("brightness %.1f\n", total);
    free(image);
    for (int i = 0; i < LIGHTS; i++) free(lights[i].shadow);
    free(scene.texture);
    free(scene.vertices);
}
