// A recorder of vehicle positions. Shape: the memory is allocated by code that protoc generates.
#include "recorder.h"
#include <cstdio>

int main() {
    constexpr int vehicles = 500;
    Recorder recorder;
    recorder.draw_zones(6000);
    for (int i = 0; i < vehicles; i++) recorder.enrol(i);
    for (long time = 0; time < 50000; time++) {
        recorder.on_position(time % vehicles, time);
        if (time % 10 == 0) recorder.note_refuelling(time, 42.5);
    }
    std::printf("%zu bytes to upload\n", recorder.upload_size());
}
