#include "room.h"
#include <cstdio>

void open_room(Room &room, int members) {
    room.threads.resize(32);
    room.read_marks.resize(members * room.threads.size());
}

void add_profile(Room &room, int member) { room.profiles[member] = std::string(300, 'a' + member % 26); }

void load_emoji(Room &room, int count) {
    for (int i = 0; i < count; i++) room.emoji.emplace_back(32 * 32 * 4, char(i));
}

// Each message takes the largest size that one can have.
static inline void keep_message(Room &room, int author) {
    Message *message = new Message; // HOLDER: keep_message
    message->author = author;
    std::snprintf(message->text, sizeof message->text, "hello from %d", author);
    message->previous = room.threads[author % 32];
    room.threads[author % 32] = message;
}

void replay_backlog(Room &room, int count) {
    for (int i = 0; i < count; i++) keep_message(room, i);
}

Handler live_handler() { return keep_message; }
