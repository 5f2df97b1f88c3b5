// A parcel depot. Shape: a plain program in its own namespace, where two classes have a method named add.
#include "depot.h"
#include <cstdio>

int main() {
    using namespace parcelry;
    std::vector<int> routes = load_routes();
    std::vector<double> tariffs = load_tariffs();
    Manifest manifest;
    LabelQueue labels;
    double postage = 0;
    size_t printed = 0;
    for (int number = 0; number < 8000; number++) {
        Parcel parcel{number, number * 617 % 100000, 100 + number % 190 * 100};
        postage += tariffs[routes[parcel.postcode] * 200 + parcel.grams / 100];
        manifest.add(parcel);
        labels.add(parcel);
        printed += labels.print();
    }
    std::printf("%zu parcels, %.2f postage, %zu bytes printed\n", manifest.size(), postage, printed);
}
