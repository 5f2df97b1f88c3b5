#include "recorder.h"

void Recorder::enrol(int number) {
    fleet_.add_vehicles()->set_description("Van " + std::to_string(number) + std::string(600, '.'));
}

void Recorder::draw_zones(int count) {
    zone_corners_.resize(8 * count);
    for (size_t i = 0; i < zone_corners_.size(); i++) zone_corners_[i] = 50 + i * 1e-4;
}

// The trail is not cleared after an upload.
void Recorder::on_position(int vehicle, long time) {
    telemetry::Fix *fix = fleet_.mutable_vehicles(vehicle)->add_trail(); // HOLDER: Recorder::on_position
    fix->set_latitude(zone_corners_[vehicle]);
    fix->set_longitude(time * 1e-5);
    fix->set_time(time);
}

void Recorder::note_refuelling(long time, double litres) { refuellings_[time] += litres; }
