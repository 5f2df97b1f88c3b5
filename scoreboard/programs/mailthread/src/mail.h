#ifndef MAIL_H
#define MAIL_H
#include "compat.h"

struct message {
	char *subject, *from;
	struct strbuf body;
	struct message *next;
};

struct message *read_mbox(FILE *in);
void free_messages(struct message *m);
size_t count_threads(struct message *list);
#endif
