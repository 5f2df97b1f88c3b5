// A structural model of a bridge. Shape: the memory is allocated deep in Eigen's templates.
#include "model.h"
#include <cstdio>

int main() {
    Truss truss;
    truss.lay_out(600);
    truss.define_loads(80);
    truss.assemble();
    truss.sample_outline(20000);
    std::printf("deflection %.5f\n", truss.first_deflection());
}
