#pragma once
#include <stddef.h>

void *xmalloc(size_t size);
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *text);

struct job { char *command; char *last_output; unsigned char *minutes; };
void define_job(struct job *job, int number);
void expand_schedule(struct job *job, int step);
void note_result(struct job *job, int minute);
