#pragma once
#include <stash/stash.hpp>
#include <string>
#include <vector>

class TileServer {
public:
    void load_terrain(int side);
    void load_glyphs(int count);
    void respond(long tile);
    void log_request(long tile);
    size_t tiles() const { return tiles_.size(); }

private:
    stash::store<long> tiles_;
    stash::store<int> glyphs_;
    std::vector<short> heights_;
    std::vector<std::string> requests_;
};
