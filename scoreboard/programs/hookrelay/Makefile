hookrelay: main.cpp relay.cpp
	$(CXX) $(CXXFLAGS) -pthread -o $@ $^
