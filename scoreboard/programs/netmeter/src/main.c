#include "../deps/dynarr/dynarr.h"
#include "flow.h"
#include "os.h"
#include <stdio.h>

static void replay_capture(int packets, void (*sink)(const struct packet *))
{
    for (int i = 0; i < packets; i++) {
        struct packet p = {1024 + i / 2 % 200, i, 40 + i * 37 % 1500, 1 + i * 90ull, i & 1};
        sink(&p);
    }
}

int main(void)
{
    da__resize = nm_resize;
    replay_capture(300000, flow_on_packet);
    printf("mean rtt %llu us\n", (unsigned long long)flow_report());
    return 0;
}
