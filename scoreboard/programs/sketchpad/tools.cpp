#include <sketchpad/tools.h>

std::vector<Brush> load_brushes(int count) {
    std::vector<Brush> brushes;
    for (int i = 0; i < count; i++) brushes.emplace_back(64 * 64, 1.0f / (i + 1));
    return brushes;
}

std::vector<unsigned> make_palette() {
    std::vector<unsigned> palette(65536);
    for (unsigned i = 0; i < palette.size(); i++) palette[i] = i * 257;
    return palette;
}

void draw_stroke(Picture &picture, const Brush &brush, unsigned colour, int row) {
    picture.checkpoint();
    for (int x = 0; x < 200; x++) picture.at(x, row) = colour * brush[x];
}
