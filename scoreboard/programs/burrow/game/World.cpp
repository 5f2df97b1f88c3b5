#include "game/World.h"

Chunk::Chunk(int cx, int cz) {
    for (int x = 0; x < 16; ++x)
        for (int z = 0; z < 16; ++z) {
            int ground = 8 + (((cx * 16 + x) * 7 ^ (cz * 16 + z) * 3) & 15);
            for (int y = 0; y < 32; ++y) blocks[x][z][y] = y < ground;
        }
}

void World::StreamAround(int cx, int cz, int radius) {
    for (int x = cx - radius; x <= cx + radius; ++x)
        for (int z = cz - radius; z <= cz + radius; ++z) {
            if (m_byPosition.count({x, z})) continue;
            unsigned handle = m_chunks.Create(x, z); // HOLDER: World::StreamAround
            m_byPosition[{x, z}] = handle;
        }
}
