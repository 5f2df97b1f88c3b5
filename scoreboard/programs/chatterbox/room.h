#pragma once
#include <functional>
#include <map>
#include <string>
#include <vector>

struct Message { Message *previous; int author; char text[2048]; };

struct Room {
    std::vector<Message *> threads;
    std::map<int, std::string> profiles;
    std::vector<std::vector<char>> emoji;
    std::vector<long> read_marks;
};

using Handler = std::function<void(Room &, int)>;

void open_room(Room &room, int members);
void add_profile(Room &room, int member);
void load_emoji(Room &room, int count);
void replay_backlog(Room &room, int count);
Handler live_handler();
