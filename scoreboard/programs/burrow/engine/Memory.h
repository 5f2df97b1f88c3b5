#pragma once
#include <cstddef>

namespace eng {
enum class Budget { World, Effects, Count };

void* Acquire(std::size_t bytes, Budget budget);
void Release(void* p, std::size_t bytes, Budget budget);
std::size_t InUse(Budget budget);
}
