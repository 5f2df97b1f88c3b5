#pragma once

struct reading { int sensor; long time; double value; };

// Each plugin exports one of these under the name "plugin".
struct plugin {
    void (*start)(int sensors);
    void (*observe)(const struct reading *reading);
    double (*summary)(void);
};
