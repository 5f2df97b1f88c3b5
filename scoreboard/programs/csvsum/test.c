/* cut down from our import job. the real file is 3 GB and we get OOM killed */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *make_input(void)
{
    FILE *f = tmpfile();
    int i;

    if (!f) {
        perror("tmpfile");
        exit(1);
    }
    for (i = 0; i < 25000; i++)
        fprintf(f, "%d,store%02d,%d.%02d\n", i, i % 12, i % 300, i % 100);
    rewind(f);
    return f;
}

static char **split(char *line)
{
    char **f = calloc(4, sizeof *f);
    int n = 0;
    char *p;

    while (n < 3 && (p = strsep(&line, ",\n")))
        f[n++] = p;
    return f;
}

int main(void)
{
    FILE *in = make_input();
    double total[12] = {0};
    int i;

    for (;;) {
        char *line = NULL, **f;
        size_t len = 0;

        if (getline(&line, &len, in) < 0) // HOLDER: main
            break;
        f = split(line);
        total[atoi(f[1] + 5)] += atof(f[2]);
        free(f);
    }
    for (i = 0; i < 12; i++)
        printf("store%02d %.2f\n", i, total[i]);
    fclose(in);
    return 0;
}
