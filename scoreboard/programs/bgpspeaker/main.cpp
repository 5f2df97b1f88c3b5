#include <cstdio>

#include "bgp/Rib.h"

using namespace netos::bgp;

static Update replayUpdate(uint32_t seq) {
  auto attrs = std::make_shared<PathAttributes>();
  attrs->nextHop = 0xC0000201;
  for (uint32_t hop = 0; hop < 3 + seq % 6; ++hop) {
    attrs->asPath.push_back(64512 + (seq * 13 + hop) % 1000);
  }
  for (uint32_t tag = 0; tag < 20 + seq % 30; ++tag) {
    attrs->communities.push_back(64512u << 16 | tag);
  }
  Update update{attrs, {}};
  for (uint32_t i = 0; i < 10; ++i) {
    update.announced.push_back({0x0A000000 + ((seq * 10 + i) << 8), 24});
  }
  return update;
}

int main() {
  Rib rib;
  for (uint32_t i = 0; i < 10; ++i) {
    rib.addPeer(std::make_unique<Peer>("ix-member-" + std::to_string(i), 0xC6336400 + i, i > 0));
  }
  size_t sent = 0;
  for (uint32_t seq = 0; seq < 200; ++seq) {
    rib.processUpdate(replayUpdate(seq));
    sent += rib.flushPeers();
  }
  std::printf("%zu prefixes advertised\n", sent);
}
