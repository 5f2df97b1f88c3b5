#include "bgp/Rib.h"

namespace netos::bgp {

namespace {
bool isBetter(const PathAttributes& a, const PathAttributes& b) {
  if (a.localPref != b.localPref) {
    return a.localPref > b.localPref;
  }
  return a.asPath.size() < b.asPath.size();
}
} // namespace

void Rib::addPeer(std::unique_ptr<Peer> peer) {
  peers_.push_back(std::move(peer));
}

void Rib::processUpdate(const Update& update) {
  for (const auto& prefix : update.announced) {
    auto& best = bestPaths_[prefix];
    if (best && !isBetter(*update.attrs, *best)) {
      continue;
    }
    best = update.attrs;
    for (auto& peer : peers_) {
      peer->advertise(prefix, best);
    }
  }
}

size_t Rib::flushPeers() {
  size_t sent = 0;
  for (auto& peer : peers_) {
    sent += peer->flush();
  }
  return sent;
}

} // namespace netos::bgp
