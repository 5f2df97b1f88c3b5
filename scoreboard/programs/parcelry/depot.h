#pragma once
#include <map>
#include <string>
#include <vector>

namespace parcelry {

struct Parcel { int number, postcode, grams; };

class Manifest {
public:
    void add(const Parcel &parcel);
    size_t size() const { return parcels_.size(); }

private:
    std::map<int, Parcel> parcels_;
};

class LabelQueue {
public:
    void add(const Parcel &parcel);
    size_t print();

private:
    std::vector<std::string> labels_;
    size_t printed_ = 0;
};

std::vector<int> load_routes();
std::vector<double> load_tariffs();

} // namespace parcelry
