#pragma once
#include "memory_pool.h"
#include <list>
#include <map>

struct Row { long key, values[7]; };
struct Match { Row left, right; };

class Query {
public:
    void scan(int count);
    void build_index();
    void join();
    long aggregate();

private:
    MemoryPool pool_;
    std::vector<Row, Pooled<Row>> rows_{pool_};
    std::multimap<long, const Row *, std::less<>, Pooled<std::pair<const long, const Row *>>> index_{pool_};
    std::list<Match, Pooled<Match>> matches_{pool_};
    std::vector<long, Pooled<long>> sums_{pool_};
};
