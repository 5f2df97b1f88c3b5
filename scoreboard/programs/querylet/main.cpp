// A query engine. Shape: a class MemoryPool, with an allocator that adapts it to the standard containers.
#include "query.h"
#include <cstdio>

int main() {
    Query query;
    query.scan(5000);
    query.build_index();
    query.join();
    std::printf("%ld\n", query.aggregate());
}
