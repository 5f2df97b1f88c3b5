#include "mail.h"

static void parse_header(struct message *m, const char *line, size_t len)
{
	if (!strncmp(line, "Subject: ", 9))
		m->subject = xmemdupz(line + 9, len - 10);
	else if (!strncmp(line, "From: ", 6))
		m->from = xmemdupz(line + 6, len - 7);
}

static void handle_body_line(struct message *m, const char *line, size_t len)
{
	if (!strncmp(line, ">From ", 6)) {
		line++;
		len--;
	}
	strbuf_add(&m->body, line, len); /* HOLDER: handle_body_line */
}

struct message *read_mbox(FILE *in)
{
	struct message *head = NULL;
	char line[1000];
	int in_body = 0;

	while (fgets(line, sizeof line, in)) {
		size_t len = strlen(line);
		if (!strncmp(line, "From ", 5)) {
			struct message *m = xcalloc(1, sizeof *m);
			m->next = head;
			head = m;
			in_body = 0;
		} else if (!head)
			die("not an mbox");
		else if (in_body)
			handle_body_line(head, line, len);
		else if (len == 1)
			in_body = 1;
		else
			parse_header(head, line, len);
	}
	return head;
}

void free_messages(struct message *m)
{
	for (struct message *next; m; m = next) {
		next = m->next;
		free(m->subject);
		free(m->from);
		strbuf_release(&m->body);
		free(m);
	}
}
