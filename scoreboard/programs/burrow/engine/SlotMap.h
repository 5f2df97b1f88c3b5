#pragma once
#include <new>
#include <type_traits>
#include <utility>
#include <vector>
#include "engine/Memory.h"

namespace eng {
// Paged storage with stable addresses, indexed by handle.
template <class T, Budget B, unsigned PerPage = 16>
class SlotMap {
    static_assert(std::is_trivially_destructible_v<T>);
public:
    SlotMap() = default;
    SlotMap(const SlotMap&) = delete;
    ~SlotMap() { for (T* page : m_pages) Release(page, sizeof(T) * PerPage, B); }

    template <class... Args>
    unsigned Create(Args&&... args) {
        if (m_size == m_pages.size() * PerPage) AddPage();
        new (&(*this)[m_size]) T(std::forward<Args>(args)...);
        return m_size++;
    }
    T& operator[](unsigned h) { return m_pages[h / PerPage][h % PerPage]; }
    unsigned Size() const { return m_size; }

private:
    void AddPage() { m_pages.push_back(static_cast<T*>(Acquire(sizeof(T) * PerPage, B))); }
    std::vector<T*> m_pages;
    unsigned m_size = 0;
};
}
