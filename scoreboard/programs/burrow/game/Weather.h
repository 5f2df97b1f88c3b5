#pragma once
#include "engine/SlotMap.h"

struct Drop { float x, y, z, speed; };

class Weather {
public:
    void Tick(float playerX);
private:
    eng::SlotMap<Drop, eng::Budget::Effects, 1024> m_drops;
};
