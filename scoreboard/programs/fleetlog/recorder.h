#pragma once
#include "telemetry.pb.h"
#include <map>
#include <vector>

class Recorder {
public:
    void enrol(int number);
    void draw_zones(int count);
    void on_position(int vehicle, long time);
    void note_refuelling(long time, double litres);
    size_t upload_size() const { return fleet_.ByteSizeLong(); }

private:
    telemetry::Fleet fleet_;
    std::vector<double> zone_corners_;
    std::map<long, double> refuellings_;
};
