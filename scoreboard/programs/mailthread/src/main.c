#include "mail.h"

static FILE *sample_mbox(void)
{
	FILE *f = tmpfile();
	if (!f)
		die("cannot create sample");
	for (int i = 0; i < 6000; i++) {
		fprintf(f, "From dev%d\nFrom: dev%d@example.org\n", i % 90, i % 90);
		fprintf(f, "Subject: %s[PATCH] fix case %d\n\n", i % 5 ? "Re: " : "", i / 5);
		for (int j = 0; j < 4 + i % 23; j++)
			fprintf(f, "> I think hunk %d needs another look before we merge it.\n", j);
	}
	rewind(f);
	return f;
}

int main(int argc, char **argv)
{
	FILE *in = argc > 1 ? fopen(argv[1], "r") : sample_mbox();
	if (!in)
		die("cannot open mailbox");
	struct message *all = read_mbox(in);
	printf("%zu threads\n", count_threads(all));
	free_messages(all);
	fclose(in);
	return 0;
}
