#pragma once

#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

namespace netos::bgp {

struct Prefix {
  uint32_t network;
  uint8_t length;

  bool operator<(const Prefix& other) const {
    return std::tie(network, length) < std::tie(other.network, other.length);
  }
};

struct PathAttributes {
  uint32_t nextHop{0};
  uint32_t localPref{100};
  std::vector<uint32_t> asPath;
  std::vector<uint32_t> communities;
};

using AttrsPtr = std::shared_ptr<const PathAttributes>;

struct Update {
  AttrsPtr attrs;
  std::vector<Prefix> announced;
};

} // namespace netos::bgp
