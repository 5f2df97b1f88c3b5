#include "mail.h"

static int cmp_subject(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

size_t count_threads(struct message *list)
{
	size_t n = 0, threads = 0;
	for (struct message *m = list; m; m = m->next)
		n++;
	const char **base = xcalloc(n, sizeof *base);
	n = 0;
	for (struct message *m = list; m; m = m->next) {
		const char *s = m->subject ? m->subject : "";
		while (!strncmp(s, "Re: ", 4))
			s += 4;
		base[n++] = s;
	}
	qsort(base, n, sizeof *base, cmp_subject);
	for (size_t i = 0; i < n; i++)
		threads += !i || strcmp(base[i - 1], base[i]);
	free(base);
	return threads;
}
