#include "query.h"

void Query::scan(int count) {
    rows_.reserve(count);
    for (long i = 0; i < count; i++) rows_.push_back({i / 5, {i}});
}

void Query::build_index() {
    for (const Row &row : rows_) index_.emplace(row.key, &row);
}

// Every match is stored whole, although only sums are wanted.
void Query::join() {
    for (const Row &row : rows_)
        for (auto [other, end] = index_.equal_range(row.key); other != end; ++other)
            matches_.push_back({row, *other->second}); // HOLDER: Query::join
}

long Query::aggregate() {
    sums_.reserve(matches_.size());
    for (const Match &match : matches_) sums_.push_back(match.left.values[0] + match.right.values[0]);
    return sums_.back();
}
