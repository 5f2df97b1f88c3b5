#include "memory_pool.h"
#include <algorithm>

void MemoryPool::add_page(size_t size) {
    pages_.emplace_back(new char[size]);
    page_size_ = size;
    used_ = 0;
}

void *MemoryPool::obtain(size_t size) {
    size = (size + 15) & ~size_t{15};
    if (used_ + size > page_size_) add_page(std::max<size_t>(size, 32768));
    used_ += size;
    return pages_.back().get() + used_ - size;
}
