#pragma once

#include <map>
#include <string>

#include "bgp/Types.h"

namespace netos::bgp {

class Peer {
 public:
  Peer(std::string name, uint32_t localAddress, bool external);

  void advertise(const Prefix& prefix, const AttrsPtr& attrs);
  size_t flush();

  const std::string& getName() const {
    return name_;
  }

 private:
  AttrsPtr applyExportPolicy(const AttrsPtr& attrs) const;

  std::string name_;
  uint32_t localAddress_;
  bool external_;
  std::map<Prefix, AttrsPtr> adjRibOut_;
  std::vector<Prefix> pending_;
};

} // namespace netos::bgp
