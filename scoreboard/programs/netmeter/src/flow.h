#ifndef FLOW_H
#define FLOW_H
#include <stdint.h>

struct packet {
    uint32_t port, seq, length;
    uint64_t micros;
    int is_ack;
};

void flow_on_packet(const struct packet *p);
uint64_t flow_report(void);
#endif
