CXXFLAGS ?= -O2 -g
SRC = game/main.cpp game/World.cpp game/Weather.cpp engine/Memory.cpp

burrow: $(SRC) $(wildcard game/*.h engine/*.h)
	$(CXX) -std=c++17 -Wall -I. $(CXXFLAGS) -o $@ $(SRC)
