querylet: main.cpp memory_pool.cpp query.cpp
	$(CXX) $(CXXFLAGS) -o $@ $^
