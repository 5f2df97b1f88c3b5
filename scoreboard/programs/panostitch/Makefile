CXXFLAGS ?= -O2 -g
SRC = src/main.cpp src/features/ScaleSpace.cpp src/io/Camera.cpp

panostitch: $(SRC) $(wildcard src/*/*.h)
	$(CXX) -std=c++17 -Wall -Isrc $(CXXFLAGS) -o $@ $(SRC) -pthread
