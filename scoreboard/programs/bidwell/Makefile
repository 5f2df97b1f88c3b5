bidwell: main.cpp exchange.cpp
	$(CXX) $(CXXFLAGS) -o $@ $^
