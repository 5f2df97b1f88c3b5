#pragma once
#include <memory>
#include <vector>

class MemoryPool {
public:
    void *obtain(size_t size);

private:
    void add_page(size_t size);
    std::vector<std::unique_ptr<char[]>> pages_;
    size_t used_ = 0, page_size_ = 0;
};

// Lets the standard containers live in a pool.
template <class T> struct Pooled {
    using value_type = T;
    MemoryPool *pool;
    Pooled(MemoryPool &pool) : pool(&pool) {}
    template <class U> Pooled(const Pooled<U> &other) : pool(other.pool) {}
    T *allocate(size_t count) { return static_cast<T *>(pool->obtain(count * sizeof(T))); }
    void deallocate(T *, size_t) {}
    bool operator==(const Pooled &other) const { return pool == other.pool; }
    bool operator!=(const Pooled &other) const { return pool != other.pool; }
};
