#include "io/Camera.h"

namespace pano {

Frame grabFrame(int index)
{
    Frame frame(480, 320);
    for (int y = 0; y < frame.height(); ++y)
        for (int x = 0; x < frame.width(); ++x)
            frame(x, y) = ((x + index * 97) / 9 * 37 ^ y / 7 * 91) & 255;
    return frame;
}

}
