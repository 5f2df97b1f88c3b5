// A relay for webhooks. Shape: nlohmann::json values are built in a lambda that runs on a std::thread.
#include "relay.h"
#include <cstdio>

int main() {
    Relay relay;
    relay.prepare_statistics();
    for (int customer = 0; customer < 1200; customer++) relay.subscribe(customer);
    for (int event = 0; event < 1600; event++) relay.receive(event);
    relay.deliver_all();
    std::printf("%zu delivered\n", relay.delivered());
}
