#include "engine/Memory.h"
#include <cstdlib>
#include <new>

namespace eng {
static std::size_t g_inUse[int(Budget::Count)];

void* Acquire(std::size_t bytes, Budget budget) {
    void* p = std::malloc(bytes);
    if (!p) throw std::bad_alloc();
    g_inUse[int(budget)] += bytes;
    return p;
}

void Release(void* p, std::size_t bytes, Budget budget) {
    g_inUse[int(budget)] -= bytes;
    std::free(p);
}

std::size_t InUse(Budget budget) { return g_inUse[int(budget)]; }
}
