// A chat server. Shape: the holder is inlined in one caller, and called through a std::function in another.
#include "room.h"
#include <cstdio>

int main() {
    constexpr int members = 1000;
    Room room;
    open_room(room, members);
    for (int member = 0; member < members; member++) add_profile(room, member);
    load_emoji(room, 120);
    replay_backlog(room, 1000);
    Handler on_message = live_handler();
    for (int i = 0; i < 1100; i++) on_message(room, i % members);
    std::puts(room.threads[0]->text);
}
