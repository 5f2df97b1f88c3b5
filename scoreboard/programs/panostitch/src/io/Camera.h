#pragma once
#include "core/Array2D.h"

namespace pano {
using Frame = Array2D<unsigned char>;
Frame grabFrame(int index);
}
