#include "exchange.h"

Exchange::Exchange() : ticker_(40000) {}

void Exchange::open_account(long account) { balances_.emplace_hint(balances_.end(), account, 1000.0); }

void Exchange::list_prices(int levels) { volume_by_price_.resize(levels); }

void Exchange::submit(long id, long price) {
    book_.insert(Order{id, price, 10, false, "good till cancelled"}); // HOLDER: Exchange::submit
    ticker_.push_back(price);
    volume_by_price_[price] += 10;
}

// Cancelled orders are marked, but stay in the book.
void Exchange::cancel(long id) {
    book_.modify(book_.find(id), [](Order &order) { order.cancelled = true; });
}
