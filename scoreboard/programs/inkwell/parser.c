#include "inkwell.h"

struct node *parse_section(struct arena *arena, const struct token *token, struct node *previous) {
    struct node *node = arena_push(arena, sizeof *node); // HOLDER: parse_section
    *node = (struct node){previous, token, {token->kind}};
    return node;
}
