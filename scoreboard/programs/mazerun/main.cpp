// A maze solver. Shape: std::pmr containers, filled in a recursion so deep that stacks are cut before main.
#include "solver.h"
#include <cstdio>

int main() {
    Solver solver;
    solver.dig(80000);
    solver.estimate_distances();
    solver.reset_visits();
    long score = solver.explore(0, 0);
    std::printf("score %ld after %zu rooms\n", score, solver.remembered());
}
