#pragma once
#include <vector>
#include "io/Camera.h"

namespace pano {

struct Keypoint { int x, y, level; float response; };

class ScaleSpace {
public:
    void build(const Frame& frame, int levels);
    std::vector<Keypoint> detect(float threshold) const;

private:
    std::vector<Array2D<float>> m_levels;
};

}
