#include "solver.h"

void Solver::dig(int rooms) {
    exits_.resize(2 * rooms);
    for (int i = 0; i < 2 * rooms; i++) exits_[i] = (i * 31 + 7) % rooms;
}

void Solver::estimate_distances() {
    distances_.resize(exits_.size() / 2);
    for (size_t i = 0; i < distances_.size(); i++) distances_[i] = i % 100;
}

void Solver::reset_visits() { visits_.assign(distances_.size(), 0); }

// The first 40 rooms of a route are a corridor, and each later room forks.
long Solver::try_exits(int room, int depth) {
    long best = 0;
    for (int side = 0; side < (depth < 40 ? 1 : 2); side++) {
        long score = explore(exits_[2 * room + side], depth + 1);
        if (score > best) best = score;
    }
    return best;
}

// A snapshot is not dropped when the search backs out of its room.
long Solver::explore(int room, int depth) {
    visits_[room]++;
    trail_.push_back(Snapshot{room, {}}); // HOLDER: Solver::explore
    long rest = depth < 51 ? try_exits(room, depth) : 0;
    return rest + distances_[room];
}
