#pragma once
#include <list>
#include <memory_resource>
#include <vector>

struct Snapshot { int room; char doors[1020]; };

class Solver {
public:
    void dig(int rooms);
    void estimate_distances();
    void reset_visits();
    long explore(int room, int depth);
    size_t remembered() const { return trail_.size(); }

private:
    long try_exits(int room, int depth);
    std::pmr::unsynchronized_pool_resource resource_;
    std::pmr::vector<int> exits_{&resource_};
    std::pmr::vector<double> distances_{&resource_};
    std::vector<int> visits_;
    std::pmr::list<Snapshot> trail_{&resource_};
};
