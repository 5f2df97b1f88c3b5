#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace qls {
inline std::vector<std::string> split(std::string_view s, char sep) {
  std::vector<std::string> ret;
  for (size_t i = 0; i <= s.size();) {
    size_t j = std::min(s.find(sep, i), s.size());
    ret.emplace_back(s.substr(i, j - i));
    i = j + 1;
  }
  return ret;
}

inline bool startsWith(std::string_view s, std::string_view prefix) {
  return s.substr(0, prefix.size()) == prefix;
}
} // namespace qls
