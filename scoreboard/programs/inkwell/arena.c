#include "inkwell.h"
#include <stdlib.h>

enum { BLOCK_SIZE = 16384 };
struct block { struct block *next; char data[BLOCK_SIZE]; };

static void arena_grow(struct arena *arena) {
    struct block *block = malloc(sizeof *block);
    if (!block) abort();
    block->next = arena->head;
    *arena = (struct arena){block, block->data, BLOCK_SIZE};
}

void *arena_push(struct arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > arena->left) arena_grow(arena);
    void *start = arena->next;
    arena->next += size;
    arena->left -= size;
    return start;
}

void arena_release(struct arena *arena) {
    while (arena->head) {
        struct block *next = arena->head->next;
        free(arena->head);
        arena->head = next;
    }
}
