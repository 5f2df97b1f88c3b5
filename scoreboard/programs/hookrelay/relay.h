#pragma once
#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

class Relay {
public:
    void subscribe(int customer);
    void receive(int event);
    void deliver_all();
    void prepare_statistics();
    size_t delivered() const { return sent_.size(); }

private:
    std::map<int, std::string> subscribers_;
    std::vector<std::string> inbox_;
    std::deque<nlohmann::json> sent_;
    std::vector<long> latencies_;
};
