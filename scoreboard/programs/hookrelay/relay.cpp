#include "relay.h"
#include <thread>

void Relay::subscribe(int customer) {
    subscribers_[customer] = "customers/" + std::to_string(customer) + "/hooks?signature=" + std::string(64, 'f');
}

void Relay::receive(int event) {
    char text[200];
    std::snprintf(text, sizeof text, R"({"id":%d,"to":{"a":1,"b":2},"items":[{"n":1},{"n":2},{"n":3},{"n":4}]})", event);
    inbox_.emplace_back(text);
}

void Relay::prepare_statistics() { latencies_.assign(24 * 1000, 0); }

// Parsed events are kept for retries, even after they have been delivered.
void Relay::deliver_all() {
    auto deliver = [this](const std::string &text) {
        sent_.push_back(nlohmann::json::parse(text)); // HOLDER: Relay::deliver_all
        latencies_[text.size()]++;
    };
    std::thread worker([&] {
        for (const std::string &text : inbox_) deliver(text);
    });
    worker.join();
}
