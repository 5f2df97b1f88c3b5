// A server of map tiles. Shape: a header-only library in third_party/, with its own namespace.
#include "server.h"
#include <cstdio>

int main() {
    TileServer server;
    server.load_terrain(512);
    server.load_glyphs(1500);
    for (long request = 0; request < 4000; request++) {
        server.log_request(request * 37 % 1100);
        server.respond(request * 37 % 1100);
    }
    std::printf("%zu tiles\n", server.tiles());
}
