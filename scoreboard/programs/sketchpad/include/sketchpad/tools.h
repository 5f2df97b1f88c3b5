#pragma once
#include "canvas.h"

using Picture = Canvas<unsigned>;
using Brush = std::vector<float>;

std::vector<Brush> load_brushes(int count);
std::vector<unsigned> make_palette();
void draw_stroke(Picture &picture, const Brush &brush, unsigned colour, int row);
