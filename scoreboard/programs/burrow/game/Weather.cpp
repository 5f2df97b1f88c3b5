#include "game/Weather.h"

void Weather::Tick(float playerX) {
    for (int i = 0; i < 1500; ++i)
        m_drops.Create(Drop{playerX + i % 40, 32.f, float(i / 40), 1.f + i % 3});
    for (unsigned h = 0; h < m_drops.Size(); ++h) {
        Drop& d = m_drops[h];
        d.y = d.y > 0 ? d.y - d.speed : 32.f;
    }
}
