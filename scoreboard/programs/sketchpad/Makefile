sketchpad: main.cpp tools.cpp
	$(CXX) $(CXXFLAGS) -Iinclude -o $@ $^
