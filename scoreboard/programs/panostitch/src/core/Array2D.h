#pragma once
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

namespace pano {

inline void* simdAcquire(std::size_t bytes)
{
    void* p = nullptr;
    if (posix_memalign(&p, 64, bytes) != 0)
        throw std::bad_alloc();
    return std::memset(p, 0, bytes);
}

// Row-major storage with rows padded for SIMD.
template <typename T>
class Array2D {
public:
    Array2D() = default;
    Array2D(int w, int h) { reshape(w, h); }

    void reshape(int w, int h)
    {
        m_width = w;
        m_height = h;
        m_stride = (w + 15) & ~15;
        m_data.reset(static_cast<T*>(simdAcquire(sizeof(T) * m_stride * h)));
    }
    T& operator()(int x, int y) { return m_data.get()[y * m_stride + x]; }
    T operator()(int x, int y) const { return m_data.get()[y * m_stride + x]; }
    int width() const { return m_width; }
    int height() const { return m_height; }

private:
    struct Release { void operator()(T* p) const { std::free(p); } };
    std::unique_ptr<T, Release> m_data;
    int m_width = 0, m_height = 0, m_stride = 0;
};

}
