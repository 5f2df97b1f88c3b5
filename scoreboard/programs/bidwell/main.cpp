// An order book. Shape: the memory is in Boost's header-only containers.
#include "exchange.h"
#include <cstdio>

int main() {
    Exchange exchange;
    exchange.list_prices(25000);
    for (long account = 0; account < 12000; account++) exchange.open_account(account);
    for (long id = 0; id < 9000; id++) {
        exchange.submit(id, id * 7919 % 25000);
        if (id % 3 == 0) exchange.cancel(id);
    }
    std::printf("%zu orders\n", exchange.orders());
}
