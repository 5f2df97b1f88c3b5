chatterbox: main.cpp room.cpp
	$(CXX) $(CXXFLAGS) -o $@ $^
