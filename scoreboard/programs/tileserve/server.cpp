#include "server.h"

void TileServer::load_terrain(int side) {
    heights_.resize(side * side);
    for (int i = 0; i < side * side; i += 3) heights_[i] = i % 900;
}

void TileServer::load_glyphs(int count) {
    char bitmap[256];
    for (int code = 0; code < count; code++) {
        std::memset(bitmap, code, sizeof bitmap);
        glyphs_.put(code, bitmap, sizeof bitmap);
    }
}

// Nothing is ever evicted.
void TileServer::respond(long tile) {
    if (tiles_.has(tile)) return;
    char pixels[64 * 64];
    std::memset(pixels, heights_[tile % heights_.size()], sizeof pixels);
    tiles_.put(tile, pixels, sizeof pixels); // HOLDER: TileServer::respond
}

void TileServer::log_request(long tile) { requests_.push_back("GET /tiles/terrain/" + std::to_string(tile) + ".png"); }
