tileserve: main.cpp server.cpp
	$(CXX) $(CXXFLAGS) -Ithird_party -o $@ $^
