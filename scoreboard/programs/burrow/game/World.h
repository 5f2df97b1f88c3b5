#pragma once
#include <cstdint>
#include <map>
#include "engine/SlotMap.h"

struct Chunk {
    Chunk(int cx, int cz);
    std::uint16_t blocks[16][16][32];
};

class World {
public:
    void StreamAround(int cx, int cz, int radius);
    unsigned Loaded() const { return m_chunks.Size(); }
private:
    eng::SlotMap<Chunk, eng::Budget::World> m_chunks;
    std::map<std::pair<int, int>, unsigned> m_byPosition;
};
