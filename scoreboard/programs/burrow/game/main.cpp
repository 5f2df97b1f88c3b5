#include <cstdio>
#include "game/Weather.h"
#include "game/World.h"

int main() {
    World world;
    Weather weather;
    for (int frame = 0; frame < 36; ++frame) {
        world.StreamAround(frame, frame / 6, 4);
        weather.Tick(frame * 16.f);
    }
    std::printf("%u chunks, effects use %zu bytes\n", world.Loaded(), eng::InUse(eng::Budget::Effects));
}
