#pragma once
#include <boost/circular_buffer.hpp>
#include <boost/container/flat_map.hpp>
#include <boost/multi_index/member.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index_container.hpp>
#include <vector>

namespace mi = boost::multi_index;

struct Order { long id, price, quantity; bool cancelled; char note[200]; };
using Book = mi::multi_index_container<
    Order, mi::indexed_by<mi::ordered_unique<mi::member<Order, long, &Order::id>>,
                          mi::ordered_non_unique<mi::member<Order, long, &Order::price>>>>;

class Exchange {
public:
    Exchange();
    void open_account(long account);
    void list_prices(int levels);
    void submit(long id, long price);
    void cancel(long id);
    size_t orders() const { return book_.size(); }

private:
    Book book_;
    boost::circular_buffer<long> ticker_;
    boost::container::flat_map<long, double> balances_;
    std::vector<long> volume_by_price_;
};
