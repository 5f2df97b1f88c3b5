// A paint program with unlimited undo. Shape: the holder is an inline method of the project's own template, in a header.
#include <cstdio>
#include <sketchpad/tools.h>

int main() {
    Picture picture(300);
    std::vector<Brush> brushes = load_brushes(32);
    std::vector<unsigned> palette = make_palette();
    for (int stroke = 0; stroke < 14; stroke++) draw_stroke(picture, brushes[stroke], palette[stroke * 99], stroke * 20);
    std::printf("%zu steps, pixel %u\n", picture.undo_steps(), picture.at(5, 20));
}
