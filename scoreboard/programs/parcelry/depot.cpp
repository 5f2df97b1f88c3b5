#include "depot.h"

namespace parcelry {

void Manifest::add(const Parcel &parcel) { parcels_[parcel.number] = parcel; }

void LabelQueue::add(const Parcel &parcel) {
    labels_.emplace_back(600, char('0' + parcel.postcode % 10)); // HOLDER: parcelry::LabelQueue::add
}

// Printed labels stay in the queue.
size_t LabelQueue::print() {
    size_t bytes = 0;
    for (; printed_ < labels_.size(); printed_++) bytes += labels_[printed_].size();
    return bytes;
}

std::vector<int> load_routes() {
    std::vector<int> routes(100000);
    for (size_t postcode = 0; postcode < routes.size(); postcode++) routes[postcode] = postcode / 500;
    return routes;
}

std::vector<double> load_tariffs() { return std::vector<double>(200 * 200, 4.95); }

} // namespace parcelry
