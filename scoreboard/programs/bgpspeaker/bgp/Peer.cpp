#include "bgp/Peer.h"

#include <algorithm>

namespace netos::bgp {

namespace {
constexpr uint32_t kNoExport = 0xFFFFFF01;
}

Peer::Peer(std::string name, uint32_t localAddress, bool external)
    : name_(std::move(name)), localAddress_(localAddress), external_(external) {}

AttrsPtr Peer::applyExportPolicy(const AttrsPtr& attrs) const {
  if (!external_) {
    return attrs;
  }
  const auto& tags = attrs->communities;
  if (std::find(tags.begin(), tags.end(), kNoExport) != tags.end()) {
    return nullptr;
  }
  auto exported = std::make_shared<PathAttributes>(*attrs); // HOLDER: Peer::applyExportPolicy
  exported->nextHop = localAddress_;
  exported->localPref = 0;
  return exported;
}

void Peer::advertise(const Prefix& prefix, const AttrsPtr& attrs) {
  if (auto exported = applyExportPolicy(attrs)) {
    adjRibOut_[prefix] = std::move(exported);
    pending_.push_back(prefix);
  } else {
    adjRibOut_.erase(prefix);
  }
}

size_t Peer::flush() {
  size_t count = pending_.size();
  pending_.clear();
  return count;
}

} // namespace netos::bgp
