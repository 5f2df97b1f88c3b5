// A template compiler. Shape: its own bump arena, with a separate grow step, used by four modules.
#include "inkwell.h"
#include <stdio.h>

enum { LINES = 30000 };
static struct token *tokens[LINES];

static long emit(struct arena *arena, const struct node *node) {
    long checksum = 0;
    for (; node; node = node->previous) {
        long *operation = arena_push(arena, 2 * sizeof *operation);
        operation[0] = node->attributes[0];
        operation[1] = node->token->offset;
        checksum += operation[0] + operation[1];
    }
    return checksum;
}

int main(void) {
    struct arena arena = {0};
    struct symbol *scope = NULL;
    struct node *tree = NULL;
    for (int i = 0; i < LINES; i++) tokens[i] = scan_tag(&arena, i);
    for (int i = 0; i < LINES; i += 5) scope = declare(&arena, scope, i);
    for (int i = 0; i < LINES; i++) tree = parse_section(&arena, tokens[i], tree);
    printf("%s %ld\n", scope->name, emit(&arena, tree));
    arena_release(&arena);
}
