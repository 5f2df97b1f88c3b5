#pragma once

#include <functional>
#include <vector>

namespace qls {
template <typename... Args> class Signal {
public:
  template <typename F> void connect(F &&f) { slots.emplace_back(std::forward<F>(f)); }
  void operator()(Args... args) const {
    for (auto &slot : slots)
      slot(args...);
  }

private:
  std::vector<std::function<void(Args...)>> slots;
};
} // namespace qls
