#pragma once
#include <stddef.h>

struct arena { struct block *head; char *next; size_t left; };
void *arena_push(struct arena *arena, size_t size);
void arena_release(struct arena *arena);

struct token { int kind, offset, length, line; };
struct node { struct node *previous; const struct token *token; long attributes[14]; };
struct symbol { struct symbol *next; char name[56]; };

struct token *scan_tag(struct arena *arena, int line);
struct node *parse_section(struct arena *arena, const struct token *token, struct node *previous);
struct symbol *declare(struct arena *arena, struct symbol *scope, int line);
