#include "features/ScaleSpace.h"

namespace pano {

template <typename Src>
static void blur(const Src& s, Array2D<float>& out)
{
    for (int y = 1; y + 1 < s.height(); ++y)
        for (int x = 1; x + 1 < s.width(); ++x)
            out(x, y) = (s(x - 1, y) + s(x + 1, y) + s(x, y - 1) + s(x, y + 1) + 4 * s(x, y)) / 8.f;
}

void ScaleSpace::build(const Frame& frame, int levels)
{
    for (int i = 0; i < levels; ++i) {
        m_levels.emplace_back(frame.width(), frame.height()); // HOLDER: ScaleSpace::build
        if (i == 0)
            blur(frame, m_levels[0]);
        else
            blur(m_levels[i - 1], m_levels[i]);
    }
}

std::vector<Keypoint> ScaleSpace::detect(float threshold) const
{
    std::vector<Keypoint> found;
    for (int l = 1; l < int(m_levels.size()); ++l)
        for (int y = 8; y < m_levels[l].height() - 8; y += 3)
            for (int x = 8; x < m_levels[l].width() - 8; x += 3) {
                float d = m_levels[l](x, y) - m_levels[l - 1](x, y);
                if (d > threshold)
                    found.push_back({x, y, l, d});
            }
    return found;
}

}
