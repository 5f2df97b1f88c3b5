#include "flow.h"
#include "../deps/dynarr/dynarr.h"
#include "os.h"

struct rtt { uint64_t at, micros; uint32_t seq; };

struct flow {
    uint64_t last_sent;
    DA(struct rtt) rtts;
    DA(uint32_t) jumbo;
};

static struct flow *flows[257];

static struct flow *flow_for(uint32_t port)
{
    struct flow **slot = &flows[port % 257];
    if (!*slot)
        *slot = nm_zeroed(sizeof **slot);
    return *slot;
}

static void track_ack(struct flow *f, const struct packet *p)
{
    if (!f->last_sent)
        return;
    struct rtt r = {p->micros, p->micros - f->last_sent, p->seq};
    da_push(&f->rtts, r); // HOLDER: track_ack
    f->last_sent = 0;
}

static void track_data(struct flow *f, const struct packet *p)
{
    f->last_sent = p->micros;
    if (p->length > 1400)
        da_push(&f->jumbo, p->seq);
}

void flow_on_packet(const struct packet *p)
{
    struct flow *f = flow_for(p->port);
    if (p->is_ack)
        track_ack(f, p);
    else
        track_data(f, p);
}

uint64_t flow_report(void)
{
    uint64_t sum = 0, n = 1;
    for (int i = 0; i < 257; i++) {
        struct flow *f = flows[i];
        if (!f)
            continue;
        for (size_t k = 0; k < f->rtts.len; k++, n++)
            sum += f->rtts.at[k].micros;
        da_free(&f->rtts);
        da_free(&f->jumbo);
        nm_resize(f, 0);
    }
    return sum / n;
}
