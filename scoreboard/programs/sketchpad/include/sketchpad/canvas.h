#pragma once
#include <vector>

template <class Pixel> class Canvas {
public:
    explicit Canvas(int side) : side_(side), pixels_(side * side) {}
    Pixel &at(int x, int y) { return pixels_[y % side_ * side_ + x % side_]; }
    std::size_t undo_steps() const { return undo_.size(); }

    // Copies the whole picture, however little is about to change.
    void checkpoint() {
        undo_.push_back(pixels_); // HOLDER: Canvas::checkpoint
    }

private:
    int side_;
    std::vector<Pixel> pixels_;
    std::vector<std::vector<Pixel>> undo_;
};
