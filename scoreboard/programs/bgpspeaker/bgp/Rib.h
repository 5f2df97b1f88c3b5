#pragma once

#include "bgp/Peer.h"

namespace netos::bgp {

class Rib {
 public:
  void addPeer(std::unique_ptr<Peer> peer);
  void processUpdate(const Update& update);
  size_t flushPeers();

 private:
  std::map<Prefix, AttrsPtr> bestPaths_;
  std::vector<std::unique_ptr<Peer>> peers_;
};

} // namespace netos::bgp
